//! A [`Page`] as the web pages set it.

use serde::Serialize;

use crate::report::page::{Layout, Page, Tone};

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Blocks(pub Vec<Block>);

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Block {
    pub layout: Layout,
    pub spans: Vec<(Tone, String)>,
}

impl Blocks {
    pub fn of(write: impl FnOnce(&mut Page)) -> Self {
        let mut page = Page::for_web();
        write(&mut page);
        Self(page.blocks().into_iter().map(|(layout, spans)| Block::new(layout, spans)).collect())
    }
}

impl Block {
    fn new(layout: Layout, spans: &[(Tone, String)]) -> Self {
        Self { layout, spans: spans.to_vec() }
    }

    pub fn line_count(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.matches('\n').count()).sum()
    }
}
