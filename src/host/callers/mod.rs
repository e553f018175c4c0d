//! Gives each caller that names no space one of its own, so that two agents never work in one page.

mod ancestry;

use serde::{Deserialize, Serialize};

pub use self::ancestry::Caller;
use super::processes::{self, ProcessKey};

pub const DEFAULT_SPACE: &str = "default";
const MOST_ANCESTORS: usize = 40;
const MOST_CLAIMS: usize = 200;

/// `on_behalf` tells of a process that works for a command elsewhere, as a standby does.
pub fn caller_of(command: u32, on_behalf: impl Fn(u32) -> Option<u32>) -> Caller {
    let read = |id| processes::read(on_behalf(id).unwrap_or(id));
    // Windows goes on naming a parent that has ended, though a later process may have its id.
    let parent_of = |child: &processes::Process| {
        read(child.parent).filter(|parent| cfg!(unix) || parent.key.started <= child.key.started)
    };
    let line = std::iter::successors(processes::read(command), parent_of);
    Caller::of(&line.take(MOST_ANCESTORS).collect::<Vec<_>>())
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Claim {
    caller: Caller,
    space: String,
}

/// They are saved with the work, or a restore could give one caller another's page.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Claims(Vec<Claim>);

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of the caller's space, and whether that is news to the caller.
    pub fn claim(&mut self, caller: &Caller) -> (String, bool) {
        self.claim_among(caller, processes::is_running)
    }

    fn claim_among(&mut self, caller: &Caller, is_running: impl Fn(ProcessKey) -> bool) -> (String, bool) {
        let is_own = |claim: &&mut Claim| {
            claim.caller.shares_session_with(caller) && claim.caller.program == caller.program
        };
        if let Some(own) = self.0.iter_mut().find(is_own) {
            own.caller.root = caller.root;
            return (own.space.clone(), false);
        }
        let is_live = |claim: &Claim| claim.caller.program.or(claim.caller.root).is_some_and(&is_running);
        let is_free = |space: &String| {
            !self.0.iter().any(|claim| {
                claim.space == *space && claim.caller.gets_in_the_way_of(caller) && is_live(claim)
            })
        };
        let has_session = caller.session.is_some() || caller.root.is_some();
        let familiar = self.0.iter().find(|claim| has_session && claim.caller.shares_session_with(caller));
        let familiar = familiar.map(|claim| claim.space.clone()).filter(is_free);
        let numbered = (2..=MOST_CLAIMS + 2).map(|number| format!("{DEFAULT_SPACE}-{number}"));
        let first_free =
            || std::iter::once(DEFAULT_SPACE.into()).chain(numbered).find(is_free).unwrap_or_default();
        let space = familiar.clone().unwrap_or_else(first_free);
        self.0.retain(|claim| {
            claim.space != space
                || is_live(claim)
                || claim.caller.program.is_none() && !claim.caller.gets_in_the_way_of(caller)
        });
        self.0.drain(..self.0.len().saturating_sub(MOST_CLAIMS));
        self.0.push(Claim { caller: caller.clone(), space: space.clone() });
        let is_news = familiar.is_none() && space != DEFAULT_SPACE;
        (space, is_news)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn caller(root: u32, program: u32) -> Caller {
        let key = |id| (id > 0).then_some(ProcessKey { id, started: 0 });
        Caller { session: None, root: key(root), program: key(program) }
    }

    #[test]
    fn each_running_program_keeps_a_space_of_its_own() {
        let mut claims = Claims::default();
        let mut claim = |program, ended| claims.claim_among(&caller(0, program), |key| key.id != ended);
        assert_eq!(claim(1, 0), ("default".into(), false));
        assert_eq!(claim(2, 0), ("default-2".into(), true));
        assert_eq!(claim(1, 0), ("default".into(), false));
        assert_eq!(claim(2, 1), ("default-2".into(), false));
        assert_eq!(claim(3, 1), ("default".into(), false));
    }

    #[test]
    fn a_person_shares_their_space_with_one_program_at_a_time() {
        let mut claims = Claims::default();
        let mut claim =
            |root, program, ended| claims.claim_among(&caller(root, program), |key| key.id != ended).0;
        assert_eq!([claim(1, 0, 0), claim(2, 0, 0)], ["default", "default-2"]);
        assert_eq!([claim(2, 5, 0), claim(2, 6, 5), claim(2, 0, 5)], ["default-2"; 3]);
        assert_eq!(claim(2, 7, 5), "default-3");
    }
}
