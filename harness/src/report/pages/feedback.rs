//! The file that is handed back to a student, cut down until it fits.

use super::highlight::Colours;
use super::student::{Page, PageLimits, SourceExtent};
use super::templates::Templates;
use crate::results::StudentView;

const MOST_BYTES: usize = 1 << 20;

/// Tried in turn, until the page fits.
const ABRIDGED: [PageLimits; 4] = [
    PageLimits { longest: 8000, clips: 500 << 10, source: SourceExtent::Whole },
    PageLimits { longest: 4000, clips: 500 << 10, source: SourceExtent::NearRemarks },
    PageLimits { longest: 400, clips: 200 << 10, source: SourceExtent::Nothing },
    PageLimits { longest: 100, clips: 0, source: SourceExtent::Nothing },
];

pub fn render(
    templates: &Templates,
    view: &StudentView,
    colours: &Colours,
) -> anyhow::Result<String> {
    // Colour is the first thing to go.
    let none = Colours::default();
    let whole = [colours, &none].map(|colours| (colours, PageLimits::AMPLE, false));
    let abridged = ABRIDGED.map(|limits| (&none, limits, true));
    let mut html = String::new();
    for (colours, limits, is_abridged) in whole.into_iter().chain(abridged) {
        let mut page = Page::for_student(view, colours, limits);
        page.abridged = is_abridged;
        html = templates.render("student.html", view.id, &page)?;
        if html.len() < MOST_BYTES {
            break;
        }
    }
    Ok(html)
}
