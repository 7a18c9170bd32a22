//! A figure as PDF, with its letters embedded.

use std::sync::{Arc, LazyLock};

use svg2pdf::usvg::fontdb::{Database, Source};
use svg2pdf::usvg::{Options, Tree};
use svg2pdf::{ConversionOptions, PageOptions};

/// A pixel of the SVG is then as large as in a browser.
const PIXELS_PER_INCH: f32 = 96.0;

/// The built-in font, with which a figure is the same on every machine.
static BUILT_IN: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(Source::Binary(Arc::new(font)));
    }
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
    // An installed font may be damaged, or forbid embedding.
    let with_system_fonts = if is_covered {
        None
    } else {
        convert(svg, &WITH_SYSTEM_FONTS)
    };
    let pdf = with_system_fonts.or_else(|| convert(svg, &BUILT_IN));
    pdf.expect("the figure and the built-in font are valid")
}

fn convert(svg: &str, fonts: &Arc<Database>) -> Option<Vec<u8>> {
    let options = Options {
        fontdb: Arc::clone(fonts),
        ..Options::default()
    };
    let tree = Tree::from_str(svg, &options).ok()?;
    svg2pdf::to_pdf(
        &tree,
        ConversionOptions::default(),
        PageOptions {
            dpi: PIXELS_PER_INCH,
        },
    )
    .ok()
}
