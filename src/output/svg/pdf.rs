//! A figure as PDF.
//!
//! The converter lists fonts and translucent shapes in no fixed order. So that a figure is always
//! the same bytes, it has one embedded font or only outlines, and nothing translucent.

use std::sync::{Arc, LazyLock};

use svg2pdf::usvg::fontdb::{Database, Source};
use svg2pdf::usvg::{Options, Tree};
use svg2pdf::{ConversionOptions, PageOptions};

/// A pixel of the SVG is then as large as in a browser.
const PIXELS_PER_INCH: f32 = 96.0;

/// The built-in font, with which a figure is the same on every machine.
static BUILT_IN: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
    fonts.set_sans_serif_family("DejaVu Sans");
    Arc::new(fonts)
});

/// For figures with letters that it lacks.
static WITH_SYSTEM_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&BUILT_IN);
    fonts.load_system_fonts();
    fonts.set_sans_serif_family("DejaVu Sans");
    Arc::new(fonts)
});

pub(in crate::output) fn to_pdf(svg: &str) -> Vec<u8> {
    let font = ttf_parser::Face::parse(dejavu::sans::regular(), 0).expect("the font is valid");
    let is_covered = svg
        .chars()
        .all(|c| c.is_ascii() || font.glyph_index(c).is_some());
    // An installed font may be damaged.
    let with_system_fonts = if is_covered {
        None
    } else {
        convert(svg, &WITH_SYSTEM_FONTS, false)
    };
    let pdf = with_system_fonts.or_else(|| convert(svg, &BUILT_IN, true));
    pdf.expect("the figure and the built-in font are valid")
}

fn convert(svg: &str, fonts: &Arc<Database>, embed_text: bool) -> Option<Vec<u8>> {
    let options = Options {
        fontdb: Arc::clone(fonts),
        ..Options::default()
    };
    let tree = Tree::from_str(svg, &options).ok()?;
    svg2pdf::to_pdf(
        &tree,
        ConversionOptions {
            embed_text,
            ..ConversionOptions::default()
        },
        PageOptions {
            dpi: PIXELS_PER_INCH,
        },
    )
    .ok()
}
