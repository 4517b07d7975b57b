//! Finds the points that lie within the tolerance of a query on every axis, with a k-d tree.
//!
//! Numbers are exact and slow, so they are compared only at the start. A point's coordinate
//! becomes its *rank* among the points on that axis, and a query's coordinate becomes the *window*
//! of ranks that it matches.

use std::ops::Range;

use crate::cancel;

use super::sort_by;
use crate::json::Number;

const LEAF_SIZE: usize = 8;

pub struct Space {
    axes: Vec<Axis>,
    query_count: usize,
    /// The points, in such an order that each node holds a stretch of them.
    order: Vec<usize>,
    /// The root comes first.
    nodes: Vec<Node>,
}

struct Axis {
    /// By point.
    ranks: Vec<usize>,
    /// By query.
    windows: Vec<Range<usize>>,
    mean_window: f64,
}

struct Node {
    stretch: Range<usize>,
    /// The ranks that its points span, by axis.
    bounds: Vec<Range<usize>>,
    children: Option<[usize; 2]>,
}

/// The points that a series of searches has not yet taken.
pub struct Remaining<'a> {
    space: &'a Space,
    /// By node, so that a search skips those that are used up.
    counts: Vec<usize>,
    /// By point.
    is_taken: Vec<bool>,
    /// Searches start from the high end of each axis.
    backwards: bool,
}

impl Axis {
    fn new(
        queries: &[&Number],
        points: &[&Number],
        matches: impl Fn(&Number, &Number) -> bool,
    ) -> Option<Self> {
        let mut sorted: Vec<(&Number, usize)> = points.iter().copied().zip(0..).collect();
        sort_by(&mut sorted, Ord::cmp);
        let mut ranks = vec![0; points.len()];
        for (rank, &(_, point)) in sorted.iter().enumerate() {
            ranks[point] = rank;
        }
        let mut windows = Vec::with_capacity(queries.len());
        for &query in queries {
            if cancel::is_requested() {
                return None;
            }
            let start = sorted.partition_point(|&(at, _)| at < query && !matches(query, at));
            let end = sorted.partition_point(|&(at, _)| at < query || matches(query, at));
            windows.push(start..end);
        }
        let total: f64 = windows.iter().map(|window| window.len() as f64).sum();
        Some(Self { ranks, mean_window: total / queries.len() as f64, windows })
    }

    fn span(&self, points: &[usize]) -> Range<usize> {
        let ranks = points.iter().map(|&point| self.ranks[point]);
        ranks.clone().min().unwrap_or(0)..ranks.max().map_or(0, |highest| highest + 1)
    }
}

impl Space {
    /// Takes the coordinates of each query and each point. `None` after a signal.
    pub fn new(
        queries: &[Vec<&Number>],
        points: &[Vec<&Number>],
        matches: impl Fn(&Number, &Number) -> bool,
    ) -> Option<Self> {
        // All have as many coordinates, unless fingerprints have collided.
        let dimensions = queries.iter().chain(points).map(Vec::len).min().unwrap_or(0);
        let mut axes = Vec::new();
        for axis in 0..dimensions {
            let [queries, points] =
                [queries, points].map(|side| side.iter().map(|one| one[axis]).collect::<Vec<_>>());
            axes.push(Axis::new(&queries, &points, &matches)?);
        }
        let order = (0..points.len()).collect();
        let mut space = Self { axes, query_count: queries.len(), order, nodes: Vec::new() };
        space.add_node(0..points.len())?;
        Some(space)
    }

    /// Adds a node and all below it, and gives its index. `None` after a signal.
    fn add_node(&mut self, stretch: Range<usize>) -> Option<usize> {
        if cancel::is_requested() {
            return None;
        }
        let points = &self.order[stretch.clone()];
        let bounds: Vec<_> = self.axes.iter().map(|axis| axis.span(points)).collect();
        let widest = self.widest_axis(&bounds);
        let node = self.nodes.len();
        self.nodes.push(Node { stretch: stretch.clone(), bounds, children: None });
        if stretch.len() > LEAF_SIZE {
            let half = stretch.len() / 2;
            if let Some(axis) = widest {
                let ranks = &self.axes[axis].ranks;
                self.order[stretch.clone()].select_nth_unstable_by_key(half, |&point| ranks[point]);
            }
            let lower = self.add_node(stretch.start..stretch.start + half)?;
            let upper = self.add_node(stretch.start + half..stretch.end)?;
            self.nodes[node].children = Some([lower, upper]);
        }
        Some(node)
    }

    /// Width is counted in windows: splitting where all points match rules none of them out.
    fn widest_axis(&self, bounds: &[Range<usize>]) -> Option<usize> {
        let width = |axis: usize| bounds[axis].len() as f64 / (1.0 + self.axes[axis].mean_window);
        (0..self.axes.len()).max_by(|&a, &b| width(a).total_cmp(&width(b)))
    }

    pub fn query_count(&self) -> usize {
        self.query_count
    }

    pub fn point_count(&self) -> usize {
        self.order.len()
    }

    pub fn all_points(&self, backwards: bool) -> Remaining<'_> {
        let counts = self.nodes.iter().map(|node| node.stretch.len()).collect();
        Remaining { space: self, counts, is_taken: vec![false; self.point_count()], backwards }
    }

    fn reaches_node(&self, query: usize, node: &Node) -> bool {
        self.axes.iter().zip(&node.bounds).all(|(axis, bounds)| {
            let window = &axis.windows[query];
            window.start.max(bounds.start) < window.end.min(bounds.end)
        })
    }

    fn reaches_point(&self, query: usize, point: usize) -> bool {
        self.axes.iter().all(|axis| axis.windows[query].contains(&axis.ranks[point]))
    }
}

impl Remaining<'_> {
    /// Takes a point that is within the query's reach and fits it.
    pub fn take(&mut self, query: usize, fits: &impl Fn(usize, usize) -> bool) -> Option<usize> {
        self.take_below(0, query, fits)
    }

    fn take_below(
        &mut self,
        index: usize,
        query: usize,
        fits: &impl Fn(usize, usize) -> bool,
    ) -> Option<usize> {
        let space = self.space;
        let node = &space.nodes[index];
        if self.counts[index] == 0 || !space.reaches_node(query, node) {
            return None;
        }
        let point = if let Some(mut children) = node.children {
            if self.backwards {
                children.reverse();
            }
            children.into_iter().find_map(|child| self.take_below(child, query, fits))?
        } else {
            space.order[node.stretch.clone()].iter().copied().find(|&point| {
                !self.is_taken[point] && space.reaches_point(query, point) && fits(query, point)
            })?
        };
        self.is_taken[point] = true;
        self.counts[index] -= 1;
        Some(point)
    }
}
