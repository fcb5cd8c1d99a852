//! A contestant that is ready for one case.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::process::sandbox::Policy;
use crate::process::{Child, Launch, Launcher, Limits, Role};
use crate::program::Program;

pub struct Seat<'a> {
    pub launcher: &'a mut Launcher,
    pub program: &'a Program,
    /// What the sandbox hides from it, if it is sandboxed.
    pub hidden: Option<&'a [PathBuf]>,
    pub scratch: &'a Path,
    /// See [`Watch::overrun`](super::Watch::overrun).
    pub overrun: f64,
    pub limits: Limits,
}

impl<'a> Seat<'a> {
    pub fn start(self) -> Result<Child<'a>> {
        let env = vec![
            ("REFEREE_DIR".into(), self.scratch.into()),
            ("REFEREE_TIME_LIMIT_MS".into(), self.limits.cpu.as_millis().to_string().into()),
        ];
        let sandbox = self.hidden.map(|hidden| Policy {
            readable: self.program.readable.clone(),
            writable: vec![self.scratch.into()],
            hidden: hidden.to_vec(),
        });
        let limits = Limits { cpu: self.limits.cpu.mul_f64(1.0 + self.overrun), ..self.limits };
        let directory = sandbox.is_some().then(|| self.scratch.into());
        let argv = self.program.argv.clone();
        Child::start(self.launcher, Launch { role: Role::Contestant, argv, env, directory, limits, sandbox })
    }
}
