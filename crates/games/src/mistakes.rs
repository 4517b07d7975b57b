//! What the games share in modelling wrong boards.

use compare::json::Value;

pub struct Mistake {
    /// Completes "a board that…".
    pub fault: &'static str,
    /// Completes "to catch it, …".
    pub test: &'static str,
}

/// Declares a game's `Bug`s, and lists them and their [`Mistake`]s in the same order.
macro_rules! catalogue {
    ($($bug:ident: $fault:literal, $test:literal;)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Bug { $($bug),* }
        pub const BUGS: &[Bug] = &[$(Bug::$bug),*];
        pub const MISTAKES: &[crate::Mistake] = &[$(crate::Mistake { fault: $fault, test: $test }),*];
    };
}
pub(crate) use catalogue;

/// The indexes of the bugs that give another reply than the right one, or none.
pub fn caught<B: Copy>(
    bugs: &[B],
    right: &Value,
    reply: impl Fn(B) -> Option<Value>,
) -> Vec<usize> {
    (0..bugs.len()).filter(|&index| reply(bugs[index]).as_ref() != Some(right)).collect()
}
