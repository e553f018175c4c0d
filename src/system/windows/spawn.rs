//! Starts a process that inherits only the handles that it is given.
//!
//! The standard library passes on all that can be inherited. A keeper would then hold its caller's pipe open.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::Command;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{
    CREATE_UNICODE_ENVIRONMENT, CreateProcessW, DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT,
    InitializeProcThreadAttributeList, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROCESS_CREATION_FLAGS,
    PROCESS_INFORMATION, STARTF_USESTDHANDLES, STARTUPINFOEXW, UpdateProcThreadAttribute,
};

use super::{check, own, size_of_u32, wide};

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

pub struct Spawned {
    pub id: u32,
    pub process: OwnedHandle,
    pub thread: OwnedHandle,
}

/// The first three of `files` are its stdin, stdout and stderr. The others keep their numbers in it.
pub fn spawn<const COUNT: usize>(
    command: &Command,
    files: [&File; COUNT],
    flags: PROCESS_CREATION_FLAGS,
) -> io::Result<Spawned> {
    let handles: [HANDLE; COUNT] = files.map(AsRawHandle::as_raw_handle);
    for handle in handles {
        // SAFETY: the handle is open.
        check(unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) })?;
    }
    let (program, mut line, variables) =
        (wide(command.get_program()), line_of(command)?, variables_of(command));
    let folder = command.get_current_dir().map(wide);
    let mut size = 0;
    // SAFETY: without a list, the call only says how large one is.
    unsafe { InitializeProcThreadAttributeList(null_mut(), 1, 0, &raw mut size) };
    let mut memory = vec![0_usize; size.div_ceil(size_of::<usize>())];
    let list = memory.as_mut_ptr().cast();
    let mut startup = STARTUPINFOEXW { lpAttributeList: list, ..Default::default() };
    let basic = &mut startup.StartupInfo;
    (basic.cb, basic.dwFlags) = (size_of_u32::<STARTUPINFOEXW>(), STARTF_USESTDHANDLES);
    (basic.hStdInput, basic.hStdOutput, basic.hStdError) = (handles[0], handles[1], handles[2]);
    let mut made = PROCESS_INFORMATION::default();
    // SAFETY: the list has the size that was asked for, and is deleted before it or `handles` goes. Each text ends in
    // NUL. After a success, both handles in `made` are ours to close.
    unsafe {
        check(InitializeProcThreadAttributeList(list, 1, 0, &raw mut size))?;
        let (kind, value) = (PROC_THREAD_ATTRIBUTE_HANDLE_LIST as usize, handles.as_ptr().cast());
        let listed =
            UpdateProcThreadAttribute(list, 0, kind, value, size_of_val(&handles), null_mut(), null());
        let started = check(listed).and_then(|()| {
            check(CreateProcessW(
                program.as_ptr(),
                line.as_mut_ptr(),
                null(),
                null(),
                true.into(),
                flags | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                variables.as_ptr().cast(),
                folder.as_ref().map_or(null(), Vec::as_ptr),
                (&raw const startup).cast(),
                &raw mut made,
            ))
        });
        DeleteProcThreadAttributeList(list);
        started?;
        Ok(Spawned { id: made.dwProcessId, process: own(made.hProcess)?, thread: own(made.hThread)? })
    }
}

/// Each word is in quotes. Backslashes are doubled where a quote follows them, and only there.
fn line_of(command: &Command) -> io::Result<Vec<u16>> {
    let mut line = Vec::new();
    for word in [command.get_program()].into_iter().chain(command.get_args()) {
        line.push(QUOTE);
        let mut backslashes = 0;
        for unit in word.encode_wide() {
            match unit {
                0 => return Err(io::Error::new(io::ErrorKind::InvalidInput, "an argument holds a NUL")),
                QUOTE => line.extend(std::iter::repeat_n(BACKSLASH, backslashes + 1)),
                _ => {}
            }
            backslashes = if unit == BACKSLASH { backslashes + 1 } else { 0 };
            line.push(unit);
        }
        line.extend(std::iter::repeat_n(BACKSLASH, backslashes).chain([QUOTE, b' '.into()]));
    }
    line.pop();
    line.push(0);
    Ok(line)
}

/// Ours with the command's changes, in the order of their names, whose case does not count.
fn variables_of(command: &Command) -> Vec<u16> {
    let pair = |name: &OsStr, value: &OsStr| [name, value].join(OsStr::new("="));
    let mut all: BTreeMap<OsString, OsString> =
        std::env::vars_os().map(|(name, value)| (name.to_ascii_uppercase(), pair(&name, &value))).collect();
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => all.insert(name.to_ascii_uppercase(), pair(name, value)),
            None => all.remove(&name.to_ascii_uppercase()),
        };
    }
    all.into_values().flat_map(wide).chain([0, 0]).collect()
}
