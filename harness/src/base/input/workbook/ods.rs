//! OpenDocument's workbooks. calamine spreads every repeated cell out in memory and drops the
//! formats, so the XML is surveyed first.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Ods, Reader, SheetVisible};
use quick_xml::events::{BytesStart, Event};

use super::{Extent, Look, Tab, text};

/// By sheet, row and column, from 0.
type Looks = BTreeMap<(usize, u64, u64), Look>;

pub(super) fn read(bytes: &[u8], content: &str) -> anyhow::Result<Vec<Tab>> {
    let looks = survey(content)?;
    let mut workbook = Ods::new(Cursor::new(bytes))?;
    let mut tabs = Vec::new();
    for (index, sheet) in workbook.sheets_metadata().to_vec().into_iter().enumerate() {
        if sheet.visible != SheetVisible::Visible {
            continue;
        }
        let cells = workbook.worksheet_range(&sheet.name)?;
        let (top, left) = cells.start().unwrap_or_default();
        let mut tab = Tab { name: sheet.name, rows: [].into() };
        for (row, column, value) in cells.used_cells() {
            let (row, column) = (top as usize + row, left as usize + column);
            let look = looks.get(&(index, row as u64, column as u64)).copied();
            tab.put(row, column, text(value, look.unwrap_or_default()));
        }
        tabs.push(tab);
    }
    Ok(tabs)
}

/// Refuses what would spread too far, and notes how numbers and dates are shown.
fn survey(content: &str) -> anyhow::Result<Looks> {
    let mut xml = quick_xml::Reader::from_str(content);
    xml.config_mut().expand_empty_elements = true;
    let (mut looks, mut extent) = (Looks::new(), Extent::default());
    let (mut sheet, mut row, mut column, mut height) = (0, 0_u64, 0_u64, 1);
    loop {
        let start = xml.buffer_position();
        match xml.read_event()? {
            Event::Eof => return Ok(looks),
            Event::End(tag) if tag.name().as_ref() == "table:table" => {
                extent.next_sheet();
                (sheet, row) = (sheet + 1, 0);
            }
            Event::End(tag) if tag.name().as_ref() == "table:table-row" => row += height,
            Event::Start(tag) if tag.name().as_ref() == "table:table-row" => {
                (column, height) = (0, count(&tag, "table:number-rows-repeated")?);
            }
            Event::Start(tag) if tag.name().as_ref().ends_with("table-cell") => {
                let width = count(&tag, "table:number-columns-repeated")?;
                let (shown, spaces) = shown(&mut xml)?;
                let mut keys = tag.attributes().flatten().map(|attribute| attribute.key);
                if keys.any(|key| ["value", "formula"].iter().any(|it| key.as_ref().contains(it))) {
                    let bytes = xml.buffer_position() - start + spaces;
                    let bytes = bytes.saturating_mul(height * width);
                    extent.reach(row + height, column + width, bytes)?;
                    let look = look(&tag, &shown)?;
                    for at in (0..height * width).filter(|_| look != Look::default()) {
                        looks.insert((sheet, row + at / width, column + at % width), look);
                    }
                }
                column += width;
            }
            _ => {}
        }
    }
}

/// Reads to the end of a cell: its text less any comment, and how many spaces it abbreviates.
fn shown(xml: &mut quick_xml::Reader<&[u8]>) -> anyhow::Result<(String, u64)> {
    let (mut shown, mut spaces, mut depth) = (String::new(), 0, 1);
    while depth > 0 {
        match xml.read_event()? {
            Event::Start(tag) if tag.name().as_ref() == "office:annotation" => {
                xml.read_to_end(tag.name())?;
            }
            Event::Start(tag) => (depth, spaces) = (depth + 1, spaces + count(&tag, "text:c")?),
            Event::End(_) | Event::Eof => depth -= 1,
            Event::Text(text) => shown += text.xml10_content().trim(),
            _ => {}
        }
    }
    Ok((shown, spaces))
}

fn look(cell: &BytesStart<'_>, shown: &str) -> anyhow::Result<Look> {
    let kind = cell.try_get_attribute("office:value-type")?;
    let is = |name: &str| kind.as_ref().is_some_and(|kind| kind.value == name);
    let is_padded = shown.starts_with('0') && shown.bytes().all(|byte| byte.is_ascii_digit());
    Ok(Look {
        is_percent: is("percentage"),
        shows_time: is("date") && shown.contains(':'),
        digits: if is("float") && is_padded { shown.len() } else { 0 },
    })
}

/// An attribute that says how many times something is repeated.
fn count(tag: &BytesStart<'_>, name: &str) -> anyhow::Result<u64> {
    let given = tag.try_get_attribute(name)?.map(|count| count.value.parse::<u32>());
    Ok(given.transpose()?.unwrap_or(1).into())
}
