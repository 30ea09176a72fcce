"""Run a NumPy script in NumPy, and then unchanged in hetra on each device.

It prints NumPy's output, and for each device the lines that differ from that.
"""

import argparse
import os
import subprocess
import sys

import hetra


def output_of(*command: str) -> list[str]:
    """Return the lines that Python prints for a command, or exit as it does if it fails."""
    # Some OpenCL loaders cut OCL_ICD_FILENAMES short as they read it. Python's copy is whole.
    run = subprocess.run(
        [sys.executable, *command], env=os.environ, stdout=subprocess.PIPE, text=True, check=False
    )
    if run.returncode != 0:
        print(run.stdout, end="")
        sys.exit(run.returncode)
    return run.stdout.splitlines()


def main() -> None:
    """Run the script on each device that can hold arrays."""
    parser = argparse.ArgumentParser(description="Run a NumPy script on each device.")
    parser.add_argument("--device", help="a filter string such as 'gpu' (default: every device)")
    parser.add_argument("script")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="passed to the script")
    options = parser.parse_args()
    command = [options.script, *options.arguments]

    print("NumPy", flush=True)
    expected = output_of(*command)
    print("\n".join(f"    {line}" for line in expected))
    for device in [hetra.SyclDevice(options.device)] if options.device else hetra.get_devices():
        print(f"{device.filter_string}, {device.name}", flush=True)
        if not device.has_aspect_usm_device_allocations:
            print("    cannot hold arrays: its driver has no USM or SVM")
            continue
        lines = output_of("-m", "hetra", "run", "--device", device.filter_string, *command)
        differing = [line for i, line in enumerate(lines) if expected[i : i + 1] != [line]]
        for line in differing:
            print(f"    {line}")
        print(f"    ({len(lines) - len(differing)} of {len(expected)} lines are as with NumPy)")


if __name__ == "__main__":
    main()
