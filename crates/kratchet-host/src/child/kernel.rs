//! Has Linux hold a child to its files and ports. Elsewhere the child is started as it is.

use std::path::PathBuf;

/// `None` leaves that side open.
#[derive(Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Confinement {
    pub files: Option<Paths>,
    /// The TCP ports that it may connect to. With none it gets no socket at all.
    pub ports: Option<Vec<u16>>,
}

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Paths {
    pub readable: Vec<PathBuf>,
    pub writable: PathBuf,
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::Child;
    use std::sync::LazyLock;
    use std::{io, thread};

    use landlock::{
        ABI, Access, AccessFs, AccessNet, NetPort, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
        RulesetStatus, path_beneath_rules,
    };
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use super::{Confinement, Paths};

    /// The first that knows of truncating.
    const RIGHTS: ABI = ABI::V3;
    const MOST_MEMORY: u64 = 4 << 30;

    /// What a program needs to start, to resolve a name and to check a certificate.
    const SYSTEM: &str = "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin \
        /usr/local/lib /nix/store /gnu/store /home/linuxbrew/.linuxbrew /dev/urandom /etc/ld.so.cache /etc/localtime \
        /etc/passwd /etc/hosts /etc/resolv.conf /etc/nsswitch.conf /etc/ssl/certs /etc/ssl/cert.pem /etc/pki/tls/certs \
        /etc/pki/ca-trust /etc/ca-certificates";

    impl Confinement {
        /// Whether this kernel has both Landlock and seccomp.
        pub fn is_enforced() -> bool {
            static IS_ENFORCED: LazyLock<bool> = LazyLock::new(|| {
                let paths = Paths { readable: Vec::new(), writable: "/dev/null".into() };
                let trial = move || keep_to_files(&paths).is_ok_and(|is_kept| is_kept) && deny_sockets().is_ok();
                thread::spawn(trial).join().unwrap_or(false)
            });
            *IS_ENFORCED
        }

        /// Both bind only the thread that asks and what it starts, so a thread of its own does the starting.
        pub fn around<T: Send>(&self, start: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
            let confined = || {
                let sockets = match self.ports.as_deref() {
                    Some([]) => deny_sockets().map_err(io::Error::other),
                    Some(ports) => keep_to_ports(ports).map_err(io::Error::other),
                    None => Ok(()),
                };
                let files = self.files.as_ref().map(keep_to_files).transpose().map_err(io::Error::other);
                match sockets.and(files) {
                    Err(error) if Self::is_enforced() => Err(error),
                    _ => start(),
                }
            };
            thread::scope(|scope| scope.spawn(confined).join()).unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
        }

        pub fn limit_memory(&self, child: &Child) {
            if self.files.is_some() {
                let limit = Rlimit { current: Some(MOST_MEMORY), maximum: Some(MOST_MEMORY) };
                let _ = prlimit(Some(Pid::from_child(child)), Resource::Data, limit);
            }
        }
    }

    fn keep_to_files(paths: &Paths) -> Result<bool, RulesetError> {
        let ruleset = Ruleset::default().handle_access(AccessFs::from_all(RIGHTS))?.create()?;
        let status = ruleset
            .add_rules(path_beneath_rules(SYSTEM.split(' '), AccessFs::from_read(RIGHTS)))?
            .add_rules(path_beneath_rules(&paths.readable, AccessFs::from_read(RIGHTS)))?
            .add_rules(path_beneath_rules([&paths.writable, &"/dev/null".into()], AccessFs::from_all(RIGHTS)))?
            .restrict_self()?;
        Ok(status.ruleset != RulesetStatus::NotEnforced)
    }

    fn keep_to_ports(ports: &[u16]) -> Result<(), RulesetError> {
        let rules = ports.iter().map(|port| Ok::<_, RulesetError>(NetPort::new(*port, AccessNet::ConnectTcp)));
        Ruleset::default().handle_access(AccessNet::ConnectTcp)?.create()?.add_rules(rules)?.restrict_self().map(drop)
    }

    fn deny_sockets() -> Result<(), seccompiler::Error> {
        let calls = [libc::SYS_socket, libc::SYS_io_uring_setup].map(|call| (call, Vec::new()));
        let refusal = SeccompAction::Errno(libc::ENETUNREACH as u32);
        let filter =
            SeccompFilter::new(calls.into(), SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
    }
}

#[cfg(not(target_os = "linux"))]
impl Confinement {
    pub fn is_enforced() -> bool {
        false
    }

    pub fn around<T>(&self, start: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<T> {
        start()
    }

    pub fn limit_memory(&self, _: &std::process::Child) {}
}
