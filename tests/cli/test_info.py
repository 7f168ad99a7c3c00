"""kiln info."""

import json
import os
import unittest

from command_case import IS_WINDOWS, CommandCase, main, native


class Info(CommandCase):
    def hide_drivers(self, prefix: str) -> None:
        for library in ("CUDA", "NVRTC", "OPENCL"):
            self.environment[f"KILN_{library}_LIBRARY"] = f"{prefix}{library.lower()}"

    def test_text_and_json_tell_of_the_same_devices(self) -> None:
        report, text = json.loads(self.kiln("info", "--json")), self.kiln("info")
        self.assertIn(report["default_device"], [device["id"] for device in report["devices"]])
        for device in report["devices"]:
            self.assertIn(f"{device['id']}: {device['name']}", text)
            self.assertIn(device["platform"], [platform["name"] for platform in report["platforms"]])
            self.assertGreaterEqual(device["memory_bytes"], device["max_buffer_bytes"])
        self.assertEqual(text.count("the default"), 1)
        self.assertNotIn(" \n", text)

    def test_with_no_device_it_says_what_was_tried(self) -> None:
        self.hide_drivers(native(self.folder / "no-"))
        report, text = json.loads(self.kiln("info", "--json")), self.kiln("info")
        self.assertEqual((report["devices"], report["default_device"]), ([], None))
        for backend in report["backends"]:
            self.assertIn(f"no-{backend['name']}", backend["problem"])
            self.assertIn(f"no-{backend['name']}", text)

    @unittest.skipIf(IS_WINDOWS, "the environment of Windows holds characters, not bytes")
    def test_json_keeps_any_text_as_text(self) -> None:
        self.hide_drivers(os.fsdecode(b'./"\\\t\n\x01 \xc3\xa9 \xf0\x9f\x94\xa5 \xe9 \xed\xa0\x80 \xc0\xaf '))
        problem = json.loads(self.kiln("info", "--json"))["backends"][0]["problem"]
        self.assertIn('"\\\t\n\x01 \xe9 \U0001f525 \xe9 \xed\xa0\x80 \xc0\xaf ', problem)

    def test_the_state_of_the_cache(self) -> None:
        self.environment["KILN_CACHE_DIR"] = native(self.folder / "cache")
        cache = json.loads(self.kiln("info", "--json"))["cache"]
        self.assertEqual(
            (cache["folder"], cache["entries"], cache["problem"]), (native(self.folder / "cache"), 0, None)
        )

        (self.folder / "file").touch()
        self.environment["KILN_CACHE_DIR"] = native(self.folder / "file/cache")
        self.assertRegex(self.kiln("info"), "not in use .*file.cache")


if __name__ == "__main__":
    main()
