"""MP4 and WebM, through PyAV."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from motes._atomic import replacing
from motes._export._frames import Frames

_BT709 = 1  # FFmpeg's number for those primaries, that transfer curve and that matrix
_CODECS = {
    "mp4": ("libx264", {"crf": "17", "preset": "fast"}),
    "webm": ("libvpx-vp9", {"crf": "22", "b": "0", "cpu-used": "4", "row-mt": "1"}),
}


def import_av() -> Any:
    try:
        import av
    except ImportError as error:
        raise ImportError('video needs PyAV: pip install "motes[video]"', name="av") from error
    return av


def write_video(frames: Frames, path: Path) -> None:
    """The suffix says which of the two."""
    container_name = path.suffix.lower()[1:]
    codec, codec_options = _CODECS[container_name]
    container_options = {"movflags": "+faststart"} if container_name == "mp4" else {}
    av = import_av()
    # Colour is stored for blocks of 2x2 pixels, so an odd side has its last line doubled.
    width, height = frames.size
    padding = ((0, height % 2), (0, width % 2), (0, 0))
    with (
        replacing(path) as temporary,
        av.open(str(temporary), "w", container_name, options=container_options) as container,
    ):
        rate = Fraction(frames.fps).limit_denominator(1001)
        stream = container.add_stream(codec, rate, codec_options)
        context = stream.codec_context
        context.width, context.height = width + width % 2, height + height % 2
        context.pix_fmt = "yuv420p" if frames.opaque else "yuva420p"
        context.colorspace = context.color_primaries = context.color_trc = _BT709
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.pad(pixels, padding, "edge"), format="rgba")
            frame = frame.reformat(format=context.pix_fmt, dst_colorspace="ITU709")
            frame.pts, frame.time_base = index, 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
