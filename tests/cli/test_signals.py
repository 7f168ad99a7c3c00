"""kiln run, when a signal comes while it writes its outputs."""

import os
import signal
import subprocess

from command_case import KERNELS, KILN, CommandCase, main

# The first output is waiting under its temporary name while the second, too large for a pipe, is written.
COMMAND = [*KILN, "run", KERNELS, "count", "--threads", "1", "out:total.npy:i32:1", "out:/dev/stdout:i32:1000000"]


class Signals(CommandCase):
    def test_leave_the_old_files_and_no_temporary_one(self) -> None:
        (self.folder / "total.npy").write_bytes(b"old")
        for number in (signal.SIGPIPE, signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_IGN and number != signal.SIGPIPE:
                continue  # the command would inherit that
            with self.subTest(number.name):
                reader, writer = os.pipe()
                run = subprocess.Popen(COMMAND, cwd=self.folder, stdout=writer, stderr=subprocess.DEVNULL)
                os.close(writer)
                self.assertEqual(os.read(reader, 6), b"\x93NUMPY")
                self.assertEqual(len(self.files()), 2)
                if number != signal.SIGPIPE:
                    run.send_signal(number)
                    run.wait(60)
                os.close(reader)
                self.assertEqual((run.wait(60), self.files()), (-number, {"total.npy": b"old"}))


if __name__ == "__main__":
    main()
