//! What the operating system lets a compiler do with a student's source.

use std::path::Path;
use std::process::{Child, Command, ExitStatus};

#[cfg(unix)]
use rustix::process::{self, Pid, Resource, Rlimit, Signal};

pub const CPU_SECONDS: u64 = 20;
pub const MEMORY_BYTES: u64 = 2 << 30;
pub const FILE_BYTES: u64 = 32 << 20;

/// Each limit that can stop a compile, with the flag by which `ulimit` knows it.
#[cfg(unix)]
const LIMITS: &[(Resource, u64, char)] = &[
    (Resource::Cpu, CPU_SECONDS, 't'),
    (Resource::Fsize, FILE_BYTES, 'f'),
    #[cfg(target_os = "linux")]
    (Resource::As, MEMORY_BYTES, 'v'),
    #[cfg(target_os = "linux")]
    (Resource::Data, MEMORY_BYTES, 'd'),
    #[cfg(target_os = "linux")]
    (Resource::Stack, 8 << 20, 's'),
];

/// Whether the kernel hides other files from the compiler (Landlock).
pub fn isolation() -> bool {
    #[cfg(target_os = "linux")]
    return landlock_rules(&[], Path::new("/dev/null")).is_some();
    #[cfg(not(target_os = "linux"))]
    false
}

/// Limits `command`, and where the kernel can, shows it only system libraries, `readable` and
/// `writable`. Says whether it could.
pub fn confine(command: &mut Command, readable: &[&Path], writable: &Path) -> bool {
    confine_to(command, readable, writable, FILE_BYTES)
}

/// [`confine`], with another limit on the size of a file.
#[cfg(unix)]
pub fn confine_to(
    command: &mut Command,
    readable: &[&Path],
    writable: &Path,
    file_bytes: u64,
) -> bool {
    use std::os::unix::process::CommandExt;

    let rules = landlock_rules(readable, writable);
    let isolated = rules.is_some();
    let parent = process::getpid();
    let enter = move || {
        for &(resource, most, _) in LIMITS {
            let most = if resource == Resource::Fsize { file_bytes } else { most };
            // The soft limit comes first, so that the signal says why the compiler ended.
            let grace = if resource == Resource::Cpu { 5 } else { 0 };
            set(resource, most, most + grace)?;
        }
        set(Resource::Core, 0, 0)?;
        enter_linux(rules.as_ref(), parent)
    };
    // SAFETY: between fork and exec, `enter` only makes system calls; it allocates and locks nothing.
    unsafe { command.process_group(0).pre_exec(enter) };
    isolated
}

#[cfg(not(unix))]
pub fn confine_to(_: &mut Command, _: &[&Path], _: &Path, _: u64) -> bool {
    false
}

/// The limit that ended a compiler, if one did.
pub fn limit_reached(status: ExitStatus) -> Option<String> {
    #[cfg(unix)]
    match std::os::unix::process::ExitStatusExt::signal(&status).and_then(Signal::from_named_raw) {
        Some(Signal::XCPU) => return Some(format!("{CPU_SECONDS} s of CPU time")),
        Some(Signal::XFSZ) => return Some(format!("{} MiB of output", FILE_BYTES >> 20)),
        _ => {}
    }
    let _ = status;
    None
}

/// Why a compiler may have had less room than our limits give. Running out is then not the
/// student's doing.
pub fn shortage() -> Option<String> {
    #[cfg(unix)]
    for &(resource, most, flag) in LIMITS {
        if process::getrlimit(resource).maximum.is_some_and(|inherited| inherited < most) {
            return Some(format!("`ulimit -{flag}` is lower here than botmark's own limit"));
        }
    }
    None
}

/// Whether the system may refuse memory that our limit allows.
pub fn is_short_of_memory() -> bool {
    // Under strict accounting, what it refuses depends on all else that runs at that moment.
    let policy = std::fs::read_to_string("/proc/sys/vm/overcommit_memory").unwrap_or_default();
    let mut untouched = Vec::<u8>::new();
    policy.trim() == "2"
        || std::hint::black_box(&mut untouched).try_reserve_exact(MEMORY_BYTES as usize).is_err()
}

/// Ends a compiler and its linker.
pub fn kill(child: &mut Child) {
    // The child has not been waited for, so the group that it leads is still its own.
    #[cfg(unix)]
    process::kill_process_group(Pid::from_child(child), Signal::KILL).ok();
    // It may have ended by itself just now.
    child.kill().and_then(|()| child.wait()).ok();
}

#[cfg(unix)]
fn set(resource: Resource, soft: u64, hard: u64) -> std::io::Result<()> {
    let inherited = process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let (current, maximum) = (Some(soft.min(inherited)), Some(hard.min(inherited)));
    Ok(process::setrlimit(resource, Rlimit { current, maximum })?)
}

#[cfg(target_os = "linux")]
fn enter_linux(rules: Option<&std::os::fd::OwnedFd>, parent: Pid) -> std::io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{Mode, OFlags};

    // Short of memory, the kernel then ends a compiler, and not the batch. `/proc` may be absent.
    rustix::fs::open(c"/proc/self/oom_score_adj", OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())
        .and_then(|score| rustix::io::write(score, b"1000"))
        .ok();
    // No compiler outlives us, even after `kill -9`.
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() != Some(parent) {
        return Err(rustix::io::Errno::SRCH.into());
    }
    rustix::thread::set_no_new_privs(true)?;
    let Some(rules) = rules else { return Ok(()) };
    // SAFETY: the call, which rustix lacks, takes only integers, and `rules` is an open ruleset.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(std::io::Error::last_os_error()),
    }
}

#[cfg(target_os = "linux")]
fn landlock_rules(readable: &[&Path], writable: &Path) -> Option<std::os::fd::OwnedFd> {
    use landlock::{
        ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
    };

    const SYSTEM: [&str; 9] = [
        "/bin",
        "/lib",
        "/lib64",
        "/usr/bin",
        "/usr/lib",
        "/usr/lib64",
        "/nix/store",
        "/etc/ld.so.cache",
        "/dev/urandom",
    ];
    if std::env::var_os("BOTMARK_NO_LANDLOCK").is_some() {
        return None;
    }
    let (read, all) = (AccessFs::from_read(ABI::V3), AccessFs::from_all(ABI::V3));
    let rules = Ruleset::default().handle_access(all).and_then(Ruleset::create).ok()?;
    let rules = rules.add_rules(path_beneath_rules(SYSTEM, read)).ok()?;
    let rules = rules.add_rules(path_beneath_rules(readable, read)).ok()?;
    rules.add_rules(path_beneath_rules([writable, Path::new("/dev/null")], all)).ok()?.into()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn enter_linux(_: Option<&()>, _: Pid) -> std::io::Result<()> {
    Ok(())
}

#[cfg(all(unix, not(target_os = "linux")))]
fn landlock_rules(_: &[&Path], _: &Path) -> Option<()> {
    None
}
