//! Passes the command's signals on to the script's process group, and ends the command as the script ended.

use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use libc::c_int;

use super::Ending;

const FORWARDED: [c_int; 11] = [
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGQUIT,
    libc::SIGTERM,
    libc::SIGABRT,
    libc::SIGALRM,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGWINCH,
    libc::SIGTSTP,
    libc::SIGCONT,
];

static GROUP: AtomicI32 = AtomicI32::new(0);

pub fn forward_to(group: i32) {
    GROUP.store(group, SeqCst);
    for signal in FORWARDED {
        set_action(signal, forward as extern "C" fn(c_int) as libc::sighandler_t);
    }
}

extern "C" fn forward(signal: c_int) {
    let saved = errno::errno();
    if signal == libc::SIGTSTP {
        send(-GROUP.load(SeqCst), libc::SIGSTOP);
        send_to_self(libc::SIGSTOP);
    } else {
        send(-GROUP.load(SeqCst), signal);
    }
    errno::set_errno(saved);
}

pub fn end_as(ending: Ending) -> ! {
    match ending {
        Ending::Code(code) => std::process::exit(code),
        Ending::Signal(signal) => {
            // A core of this process would only replace the script's.
            let none = rustix::process::Rlimit { current: Some(0), maximum: Some(0) };
            _ = rustix::process::setrlimit(rustix::process::Resource::Core, none);
            set_action(signal, libc::SIG_DFL);
            send_to_self(signal);
            // The kernel spares the first process of a container.
            std::process::exit(128 + signal)
        }
    }
}

pub fn set_action(signal: c_int, action: libc::sighandler_t) {
    // SAFETY: the action is a disposition or `forward`, which makes only async-signal-safe calls.
    unsafe { libc::signal(signal, action) };
}

pub fn send(process: i32, signal: c_int) {
    // SAFETY: `kill` takes no pointer.
    unsafe { libc::kill(process, signal) };
}

pub fn send_to_self(signal: c_int) {
    send(std::process::id().cast_signed(), signal);
}
