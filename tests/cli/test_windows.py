"""What only kiln.exe has to get right: Windows' paths, text files, devices and console."""

import json

import numpy as np
from command_case import EMULATOR, FAILURE, KERNELS, PROGRAMS, USAGE, CommandCase, main, native, text_of

NAME = "日本 é 🔥"  # no single code page has them all
SOURCE = "kernel void k(global int *x) { *x = 1; }\n"
KILN_EXE = native(PROGRAMS / "kiln.exe")


class WindowsCase(CommandCase):
    def batch(self, *lines: str) -> list[str]:
        """A command that has cmd.exe run those lines."""
        (self.folder / "lines.bat").write_text("".join(f"@{line}\n" for line in lines), newline="\r\n")
        return [*EMULATOR, "cmd", "/c", "lines.bat"]


class Paths(WindowsCase):
    def test_every_spelling_of_a_path_in_an_operand(self) -> None:
        folder = self.folder / NAME
        folder.mkdir()
        np.save(folder / "x.npy", np.frombuffer(b"\r\n\x1a\n", "u1"))
        content = (folder / "x.npy").read_bytes()
        (folder / "x.bin").write_bytes(content)
        starts = [native(folder) + "\\", native(folder).replace("\\", "/") + "/", f"\\\\?\\{native(folder)}\\"]
        starts += [f"{NAME}\\", f".\\{NAME}/"]
        words = [f"in:{starts[0]}x.npy", f"out:{starts[0]}zeros.npy:i32:2", f"inout:Z:{NAME}\\x.npy:Z:{NAME}\\copy.npy"]
        for i, start in enumerate(starts):
            words += [f"inout:{start}x.{ending}:{start}copy{i}.{ending}" for ending in ("npy", "bin")]
        self.kiln("run", KERNELS, "keep_36", "--threads=1", *words, *["null"] * (36 - len(words)))
        self.assertEqual([path.read_bytes() for path in folder.glob("copy*")], [content] * 11)
        self.assertEqual(np.load(folder / "zeros.npy").tolist(), [0, 0])

    def test_the_colon_of_a_drive_separates_nothing(self) -> None:
        run = ["run", KERNELS, "count", "--threads=1"]
        self.assert_refused(USAGE, [*run, "inout:C:\\data\\x.npy"], "two files")
        self.assert_refused(USAGE, [*run, "out:C:/data/x.npy:f32"], "a type and a shape")

    def test_one_file_in_two_spellings(self) -> None:
        outputs = ["out:é.npy:i32:1", f"out:{native(self.folder)}/É.NPY:i32:1"]
        self.assert_refused(USAGE, ["run", KERNELS, "count", "--threads=1", *outputs], "two arguments")
        (self.folder / "k.cl").write_text(SOURCE)
        words = ["compile", "k.cl", "--target", "opencl", "-o", native(self.folder / "K.CL")]
        self.assert_refused(FAILURE, words, "replace the source")

    def test_outputs_are_named_after_the_file_alone(self) -> None:
        folder = self.folder / f"{NAME}.d" / ("long" * 40) / ("path" * 40)
        folder.mkdir(parents=True)
        (folder / "k.cl").write_text(SOURCE)
        self.kiln("compile", native(folder / "k.cl"), "--target", "opencl")
        self.assertEqual(list(self.files()), ["k.kiln"])
        self.kiln("compile", native(folder / "k.cl"), "--target", "opencl", "-o", native(folder / "code.h"))
        header = (folder / "code.h").read_bytes()
        self.assertIn(b"char code_bundle[", header)
        self.assertNotRegex(header, rb"[\\\r]")

    def test_messages_and_json_keep_a_name(self) -> None:
        self.assert_refused(FAILURE, ["run", KERNELS, "keep", "--threads=1", f"in:{NAME}\\x.npy"], f"{NAME}\\x.npy")
        self.environment["KILN_CACHE_DIR"] = native(self.folder / NAME)
        self.assertEqual(json.loads(self.kiln("cache", "--json"))["folder"], native(self.folder / NAME))
        self.assertTrue((self.folder / NAME).is_dir())

    def test_the_cache_is_among_the_users_local_data(self) -> None:
        del self.environment["KILN_CACHE_DIR"]
        lines = self.batch(f"set LOCALAPPDATA={native(self.folder)}", f'"{KILN_EXE}" cache --json')
        self.assertEqual(json.loads(self.output_of(*lines))["folder"], native(self.folder / "kiln"))


class Files(WindowsCase):
    def test_source_as_notepad_saves_it(self) -> None:
        (self.folder / NAME).mkdir()
        (self.folder / NAME / "value.h").write_text("#define VALUE \\\n  7\n", "utf-8-sig", newline="\r\n")
        source = "#include <value.h>\nkernel void k(global int *x) {\n  *x = VALUE + __LINE__;\n}\n"
        (self.folder / "k.cl").write_text(source, "utf-8-sig", newline="\r\n")
        self.kiln("run", "k.cl", "k", "--threads=1", "-I", native(self.folder / NAME), "out:x.npy:i32:1")
        self.assertEqual(np.load(self.folder / "x.npy").tolist(), [10])

    def test_nul_takes_an_output_and_gives_nothing(self) -> None:
        self.kiln("run", KERNELS, "count", "--threads=1", "out:NUL:i32:1", "out:kept.npy:i32:1")
        self.assertEqual(list(self.files()), ["kept.npy"])
        self.assert_refused(FAILURE, ["run", KERNELS, "keep", "--threads=1", "in:nul"], "is empty")

    def test_a_file_that_is_in_use_stops_all_outputs(self) -> None:
        (self.folder / "old.npy").write_text("precious")
        words = "count --threads=1 out:old.npy:i32:1 out:held.npy:i32:1"
        result = self.execute(self.batch(f'"{KILN_EXE}" run "{KERNELS}" {words} > held.npy'))
        self.assertIn("can't write held.npy", text_of(result.stderr))
        self.assertEqual(
            (self.files().keys(), self.files()["old.npy"]), ({"old.npy", "held.npy", "lines.bat"}, b"precious")
        )


class Console(WindowsCase):
    def test_shows_any_character_and_restores_the_code_page(self) -> None:
        self.environment["KILN_CACHE_DIR"] = native(self.folder / "µ×ж")
        self.environment["WORD"] = "ж×µ"
        text = self.screen_after(self.batch("chcp 850", f'"{KILN_EXE}" cache', f'"{KILN_EXE}" %WORD%', "chcp"))
        self.assertRegex(text, r"(?s)\\µ×ж\s+entries.*'ж×µ'.*\b850\b")


if __name__ == "__main__":
    main()
