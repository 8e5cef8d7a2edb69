"""The first program in a sandbox, which opens the mind's port and then becomes the mind.

The sandbox has a network of its own, so the listening socket is handed out over standard input.
It is run from its text, with the port and the mind's command as its arguments.
"""

import os
import socket
import sys

_LARGEST_FILE_BYTES = 1 << 30
_MOST_THREADS = 2048


def main(port: int, command: list[str]) -> None:
    if sys.platform != "linux":
        raise NotImplementedError
    import resource

    with socket.create_server(("127.0.0.1", port)) as listener, socket.socket(fileno=0) as engine:
        socket.send_fds(engine, [b"\0"], [listener.fileno()])
    os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)  # It takes the place of the input.
    for limit, most in (
        (resource.RLIMIT_FSIZE, _LARGEST_FILE_BYTES),
        (resource.RLIMIT_NPROC, _MOST_THREADS),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(limit)[1]
        lowest = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(limit, (lowest, lowest))
    with open("/proc/self/oom_score_adj", "w") as file:  # noqa: PTH123
        file.write("1000")  # If memory runs out, the kernel ends a mind and not the engine.
    try:
        os.execvp(command[0], command)
    except OSError as error:
        is_missing = isinstance(error, FileNotFoundError)
        cause = "it is not installed, or not on PATH" if is_missing else error.strerror
        sys.exit(f"cannot run {command[0]}: {cause}.")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
