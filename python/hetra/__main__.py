"""`python -m hetra` lists the devices."""

import hetra


def main() -> None:
    """Print each device, and why a back end has none."""
    default = hetra.SyclDevice()
    for device in hetra.get_devices():
        print(
            f"{'*' if device == default else ' '} {device.filter_string:<14} {device.name}"
            f" ({device.max_compute_units} compute units, {device.global_mem_size / 2**30:.0f} GiB,"
            f" driver {device.driver_version})"
        )
    for backend in ("cuda", "opencl"):
        if reason := hetra.why_no_devices(backend):
            print(f"  {backend:<14} no device: {reason}")


if __name__ == "__main__":
    main()
