//! A maximum matching of queries with points, by the method of Pothen and Fan.
//!
//! A dense cluster has too many fitting pairs to list. So none are listed: a search takes each
//! point that it visits out of the space, and no later search of that round meets it again.

use crate::cancel;

use super::space::{Remaining, Space};

pub struct Matching {
    /// By query.
    pub point_of: Vec<Option<usize>>,
    /// By point.
    pub query_of: Vec<Option<usize>>,
}

pub fn maximum(space: &Space, fits: impl Fn(usize, usize) -> bool) -> Matching {
    let mut search = Search {
        matching: Matching {
            point_of: vec![None; space.query_count()],
            query_of: vec![None; space.point_count()],
        },
        free: space.all_points(false),
        has_no_free_point: vec![false; space.query_count()],
        fits,
    };
    let mut alone: Vec<usize> = (0..space.query_count()).collect();
    alone.retain(|&query| !search.pair_with_free_point(query));
    let mut backwards = false;
    while !alone.is_empty() {
        let before = alone.len();
        let mut unvisited = space.all_points(backwards);
        alone.retain(|&query| !search.augment(query, &mut unvisited));
        // A round that changes nothing has followed every path, so no better matching exists.
        if alone.len() == before {
            break;
        }
        // Searches that always lean the same way keep blocking each other.
        backwards = !backwards;
    }
    search.matching
}

struct Search<'a, F> {
    matching: Matching,
    /// The points with no partner.
    free: Remaining<'a>,
    /// By query. No point ever becomes free again, so looking twice is no use.
    has_no_free_point: Vec<bool>,
    fits: F,
}

impl<F: Fn(usize, usize) -> bool> Search<'_, F> {
    fn pair(&mut self, query: usize, point: usize) {
        self.matching.point_of[query] = Some(point);
        self.matching.query_of[point] = Some(query);
    }

    fn pair_with_free_point(&mut self, query: usize) -> bool {
        if self.has_no_free_point[query] || cancel::is_requested() {
            return false;
        }
        let Some(point) = self.free.take(query, &self.fits) else {
            self.has_no_free_point[query] = true;
            return false;
        };
        self.pair(query, point);
        true
    }

    /// Finds `start` a partner, through a chain of queries that each take the point of the next.
    fn augment(&mut self, start: usize, unvisited: &mut Remaining) -> bool {
        // Each query on the way, with the point that it would take.
        let mut chain: Vec<(usize, usize)> = Vec::new();
        let mut query = start;
        while !self.pair_with_free_point(query) {
            if cancel::is_requested() {
                return false;
            }
            // No free point fits this query, so any that does has a holder.
            if let Some(point) = unvisited.take(query, &self.fits)
                && let Some(holder) = self.matching.query_of[point]
            {
                chain.push((query, point));
                query = holder;
            } else if let Some((previous, _)) = chain.pop() {
                query = previous;
            } else {
                return false;
            }
        }
        for (query, point) in chain {
            self.pair(query, point);
        }
        true
    }
}
