"""Runs a command that may not bind a socket, as under Seatbelt. For Linux on x86-64."""
import ctypes, errno, os, struct, sys

LOAD, IF_EQUAL, RETURN = 0x20, 0x15, 0x06
BIND, REFUSE, ALLOW = 49, 0x50000, 0x7FFF0000
NO_NEW_PRIVILEGES, SECCOMP, BY_FILTER = 38, 22, 2

steps = [(LOAD, 0, 0, 0), (IF_EQUAL, 0, 1, BIND), (RETURN, 0, 0, REFUSE | errno.EPERM), (RETURN, 0, 0, ALLOW)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
program = struct.pack("HP", len(steps), ctypes.addressof(code))
libc = ctypes.CDLL(None)
assert libc.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0) == 0 and libc.prctl(SECCOMP, BY_FILTER, program, 0, 0) == 0
os.execv(sys.argv[1], sys.argv[1:])
