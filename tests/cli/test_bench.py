"""kiln bench: its rows and reports. How fast anything is doesn't matter here."""

import json

from command_case import FAILURE, KILN, USAGE, CommandCase, main


class Bench(CommandCase):
    def test_choosing_rows(self) -> None:
        rows = self.kiln("bench", "--list").split()
        groups = ["cost", "upload", "download", "uncached", "untouched", "bound", "pitched"]
        groups += ["buffer", "launch", "enqueue", "graph", "kernel", "cache"]
        self.assertEqual(list(dict.fromkeys(row.split("/")[0] for row in rows)), groups)
        chosen = self.kiln("bench", "--list", "buffer", "*/4kib").split()
        self.assertEqual(chosen, ["upload/4KiB", "download/4KiB", "buffer/create-destroy"])
        self.assert_refused(USAGE, ["bench", "uplod"], "'uplod'", "--list")
        self.assert_refused(FAILURE, ["bench", "--device", "nonsense"], "nonsense")

    def test_json(self) -> None:
        wanted = ["upload/4MiB", "download/8KiB", "uncached/*-4MiB", "bound/download-256KiB", "pitched/upload"]
        wanted += ["buffer", "launch", "enqueue", "graph"]
        result = self.execute([*KILN, "bench", "--json", *wanted])
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        rows = json.loads(result.stdout)["rows"]
        self.assertEqual([row["name"] for row in rows], self.kiln("bench", "--list", *wanted).split())
        self.assertEqual([row["bytes"] for row in rows if "pinned" in row], [4 << 20, 8 << 10, 4 << 20, 256 << 10])
        for row in rows:
            self.assertAlmostEqual(row["speedup"] * row["kiln"] / row["baseline"], 1, places=3)

    def test_an_aligned_table_and_progress_on_a_terminal(self) -> None:
        text = self.screen_after([*KILN, "bench", "*/16KiB"])
        self.assertIn("[2/2] download/16KiB", text)
        table = [line.strip() for line in text.splitlines() if line.strip()][-3:]
        self.assertEqual([line.split()[0] for line in table], ["transfer", "upload/16KiB", "download/16KiB"])
        self.assertEqual(len({len(line) for line in table}), 1, text)


if __name__ == "__main__":
    main()
