//! Signals whose default would end a run without a word.

/// Makes a write past `ulimit -f` fail as one to a full disk does.
pub fn survive_file_limit() {
    #[cfg(unix)]
    {
        // Unlike an ignored signal, a handled one is reset for the programs that we start.
        extern "C" fn carry_on(_: libc::c_int) {}
        // SAFETY: the handler does nothing, so it may run at any moment.
        unsafe { libc::signal(libc::SIGXFSZ, carry_on as *const () as libc::sighandler_t) };
    }
}
