"""Files with known faults."""

TWO_TYPOS = {
    "README.md": "# Widgets\n\nYou will recieve a widget.\n\nEach one comes in a seperate box.\n",
}

SHAPE_HEADER = """#pragma once

// The sizes of each frame in a list.
struct FrameListShape {
  int frames;
};

// Returns the FrameShapeList of the given video.
FrameListShape shape_of(const char* video);
"""
ONE_OF_EACH_KIND = {
    "README.md": "# Widgets\r\n\r\nYou will recieve a widget.\r\n\r\nRead [the guide](docs/instal.md) first.\r\n",
    "docs/install.md": "# Install\n\nRun the installer.\n",
    "include/shape.h": SHAPE_HEADER,
}
