//! What the games share in reading a request: every flaw is collected, each with its fix.

use compare::json::Value;

/// Bounds the work spent on a request that is wrong all over.
pub(super) const MAX_FLAWS: usize = 200;

pub struct Flaw<'a> {
    pub culprit: &'a Value,
    /// The culprit's key is at fault, not its value.
    pub at_key: bool,
    /// The request is well formed, but the protocol defines no reply to it.
    pub unspecified: bool,
    pub message: String,
    pub help: String,
}

impl<'a> Flaw<'a> {
    pub(super) fn new(
        culprit: &'a Value,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            culprit,
            at_key: false,
            unspecified: false,
            message: message.into(),
            help: help.into(),
        }
    }
}

/// Each method that returns `None` has recorded why.
#[derive(Default)]
pub(super) struct Reader<'a> {
    flaws: Vec<Flaw<'a>>,
}

impl<'a> Reader<'a> {
    pub fn finish<T>(self, result: Option<T>) -> Result<T, Vec<Flaw<'a>>> {
        match result {
            Some(value) if self.flaws.is_empty() => Ok(value),
            _ => Err(self.flaws),
        }
    }

    pub fn record<T>(&mut self, flaw: Flaw<'a>) -> Option<T> {
        if self.flaws.len() < MAX_FLAWS {
            self.flaws.push(flaw);
        }
        None
    }

    pub fn refuse<T>(
        &mut self,
        culprit: &'a Value,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.record(Flaw::new(culprit, message, help))
    }

    /// An array of exactly `N` elements, such as "a move", written as `form`.
    pub fn tuple<const N: usize>(
        &mut self,
        value: &'a Value,
        what: &str,
        form: &str,
    ) -> Option<&'a [Value; N]> {
        let message = match value.as_array().map(|items| (items.try_into(), items.len())) {
            Some((Ok(items), _)) => return Some(items),
            Some((_, length)) => format!("{what} has {N} elements, not {length}"),
            None => format!("{what} is an array, not {}", value.brief(30)),
        };
        self.refuse(value, message, format!("write {what} as {form}"))
    }

    /// Reads every element, so that one flaw does not hide the next.
    pub fn each<T>(
        &mut self,
        items: &'a [Value],
        read: impl Fn(&mut Self, &'a Value) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut all = Vec::with_capacity(items.len());
        all.extend(items.iter().filter_map(|item| read(self, item)));
        if all.len() == items.len() { Some(all) } else { None }
    }

    /// One of a fixed set of strings.
    pub fn word<T: Copy>(
        &mut self,
        value: &'a Value,
        what: &str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Option<T> {
        for &choice in choices {
            if value.as_str() == Some(name(choice)) {
                return Some(choice);
            }
        }
        let names: Vec<&str> = choices.iter().copied().map(name).collect();
        self.record(unknown_word(value, value, what, &names))
    }

    /// Refuses the key of `member`, and gives the key that was probably meant.
    pub fn unknown_key(
        &mut self,
        key: &str,
        member: &'a Value,
        what: &str,
        keys: &[&'static str],
    ) -> Option<&'static str> {
        self.record::<()>(Flaw { at_key: true, ..unknown_word(member, &key.into(), what, keys) });
        text::closest(key, keys.iter().copied())
    }

    /// A plain integer that `make` accepts. `rule` says which those are.
    pub fn integer<T>(
        &mut self,
        value: &'a Value,
        what: &str,
        rule: &str,
        make: impl Fn(u8) -> Option<T>,
    ) -> Option<T> {
        let accept = |integer: i64| make(integer.try_into().ok()?);
        if let Some(found) = value.as_plain_integer().and_then(accept) {
            return Some(found);
        }
        let shown = value.brief(30);
        let in_string = value.as_str().and_then(|text| text.parse().ok());
        match in_string.or(value.as_integer()).filter(|&integer| accept(integer).is_some()) {
            Some(meant) if in_string.is_some() => {
                let message = format!("{shown} is a string, but {what} is written as a number");
                self.refuse(value, message, format!("drop the quotes: {meant}"))
            }
            Some(meant) => self.refuse(
                value,
                format!("{shown} is not a plain integer"),
                format!("write {meant}"),
            ),
            None => self.refuse(value, format!("{shown} is not {what}"), rule),
        }
    }
}

pub(super) fn unknown_word<'a>(
    culprit: &'a Value,
    typed: &Value,
    what: &str,
    names: &[&str],
) -> Flaw<'a> {
    let meant = typed.as_str().and_then(|typed| text::closest(typed, names.iter().copied()));
    let guess = meant.map(|meant| format!("; did you mean \"{meant}\"?")).unwrap_or_default();
    let help = format!("write one of \"{}\"", names.join("\", \""));
    Flaw::new(culprit, format!("{} is not {what}{guess}", typed.brief(40)), help)
}
