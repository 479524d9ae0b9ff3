//! Solutions drawn as SVG.
