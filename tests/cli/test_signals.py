"""kiln run, when a signal comes while it writes its outputs."""

import os
import signal
import subprocess
import unittest

from command_case import FAILURE, IS_WINDOWS, KERNELS, KILN, CommandCase, main

# The first output is waiting under its temporary name while the second, too large for a pipe, is written.
COMMAND = [*KILN, "run", KERNELS, "count", "--threads", "1", "out:total.npy:i32:1", "out:/dev/stdout:i32:1000000"]


class Signals(CommandCase):
    def exit_code_after(self, number: signal.Signals) -> int:
        """Stops a run in the middle, and checks that it leaves the old file and no temporary one."""
        (self.folder / "total.npy").write_bytes(b"old")
        reader, writer = os.pipe()
        run = subprocess.Popen(COMMAND, cwd=self.folder, stdout=writer, stderr=subprocess.DEVNULL)
        os.close(writer)
        self.assertEqual(os.read(reader, 6), b"\x93NUMPY")
        self.assertEqual(len(self.files()), 2)
        if number != signal.SIGPIPE:
            run.send_signal(number)
            run.wait(60)
        os.close(reader)
        code = run.wait(60)
        if IS_WINDOWS:
            self.kiln("--version")  # by its end, Wine's server has cleaned up after the run
        self.assertEqual(self.files(), {"total.npy": b"old"})
        return code

    @unittest.skipIf(IS_WINDOWS, "Windows has no signals")
    def test_the_signal_ends_the_command(self) -> None:
        for number in (signal.SIGPIPE, signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_IGN and number != signal.SIGPIPE:
                continue  # the command would inherit that
            with self.subTest(number.name):
                self.assertEqual(self.exit_code_after(number), -number)

    @unittest.skipUnless(IS_WINDOWS, "only Windows removes a killed program's files")
    def test_a_closed_pipe_ctrl_c_and_a_kill(self) -> None:
        self.assertEqual(self.exit_code_after(signal.SIGPIPE), FAILURE)
        self.exit_code_after(signal.SIGINT)  # Wine takes it for Ctrl-C, but gives another code than Windows
        self.assertEqual(self.exit_code_after(signal.SIGKILL), -signal.SIGKILL)


if __name__ == "__main__":
    main()
