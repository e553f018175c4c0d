"""Usage: terminal.py COLUMNS COMMAND... Becomes COMMAND with a pty as stdout, and relays what it shows."""
import fcntl, os, pty, struct, sys, termios, tty

screen, terminal = pty.openpty()
tty.setraw(terminal)
fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 24, int(sys.argv[1]), 0, 0))
if os.fork():
    os.dup2(terminal, 1)
    os.execvp(sys.argv[2], sys.argv[2:])
os.close(terminal)
try:
    while shown := os.read(screen, 65536):
        sys.stdout.buffer.write(shown)
        sys.stdout.buffer.flush()
except OSError:
    pass  # How Linux reports the end of a pty.
