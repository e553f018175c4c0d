//! The Node process that stands by for commands.

use std::collections::HashMap;

use ego_launcher::standby::{self, Caller, Step};
use napi::Result;
use napi_derive::napi;

use crate::error::Error;
use crate::sink::{descriptor, lifeline};

#[napi(object)]
pub struct StandbyJob {
    pub process: Option<u32>,
    pub arguments: Vec<String>,
    pub environment: HashMap<String, String>,
}

#[napi]
pub struct Standby {
    core: standby::Standby,
    caller: Option<Caller>,
    step: Option<Step>,
}

fn failed(cause: std::io::Error) -> Error {
    Error::io("cannot stand by", cause)
}

#[napi]
impl Standby {
    #[napi(constructor, catch_unwind)]
    pub fn new(socket: String, program: String, node_choice: String) -> Result<Self> {
        lifeline::prepare()?;
        let core = standby::Standby::open(socket.as_ref(), program.as_ref(), node_choice).map_err(failed)?;
        Ok(Self { core, caller: None, step: None })
    }

    /// Blocks until a command comes. Null when this process can serve none.
    #[napi(catch_unwind)]
    pub fn await_job(&mut self) -> Result<Option<StandbyJob>> {
        self.caller = self.core.await_caller().map_err(failed)?;
        Ok(self.caller.as_ref().map(|caller| StandbyJob {
            process: caller.process(),
            arguments: caller.job().arguments.clone(),
            environment: caller.job().environment.clone().into_iter().collect(),
        }))
    }

    /// Makes this process the command's own. False if the command has given up.
    #[napi(catch_unwind)]
    pub fn take_place(&mut self) -> Result<bool> {
        let Some(caller) = self.caller.take() else { return Ok(false) };
        let held = self.core.take_place_of(caller).map_err(failed)?.map(lifeline::hold).transpose()?;
        Ok(held.is_some())
    }

    /// False if the command has given up.
    #[napi(catch_unwind)]
    pub fn begin_step(&mut self) -> Result<bool> {
        let Some(caller) = self.caller.take() else { return Ok(false) };
        self.step = self.core.begin_step(caller).map_err(failed)?;
        Ok(self.step.is_some())
    }

    /// Writes to the stdout or the stderr of the step's command.
    #[napi(catch_unwind)]
    pub fn write(&self, fd: i32, text: String) -> Result<()> {
        let Some(copy) = self.step.as_ref().and_then(|step| step.descriptor(fd)) else { return Ok(()) };
        match descriptor::write_all(copy, &mut text.as_bytes()) {
            // Of a failure on stderr there is nowhere left to tell.
            Err(cause) if fd == 1 => Err(Error::io("cannot write the output", cause).into()),
            _ => Ok(()),
        }
    }

    #[napi(catch_unwind)]
    pub fn end_step(&mut self, code: i32, goes_on: bool) -> Result<()> {
        let Some(step) = self.step.take() else { return Ok(()) };
        Ok(self.core.end_step(step, code, goes_on).map_err(failed)?)
    }
}
