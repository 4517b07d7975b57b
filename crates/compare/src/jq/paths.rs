//! Indexing and updating. Where jaq departs from jq this follows jq: an assignment creates what is
//! missing on its way, a deletion keeps the order of keys, and any number is an index.

use std::{iter, mem};

use jaq_core::path::Opt;
use jaq_core::val::Range;
use jaq_core::{ValT, ValX};
use jaq_json::{Map, Rc, Val};
use jaq_std::ValT as _;

use super::datum::{Datum, Error, number_as_written};
use super::limits;

type Items<T> = Box<dyn Iterator<Item = Result<T, Error>>>;

/// What an update is given for an absent key: a null that its depth tells from any other. If it
/// comes back, the rest of the path selected nothing, as in `.a[]? = 1`, and the key stays absent.
const MISSING: Datum = Datum { val: Val::Null, depth: 1 };

fn is_missing(datum: &Datum) -> bool {
    datum.is_null() && datum.depth == MISSING.depth
}

impl ValT for Datum {
    fn from_num(token: &str) -> Result<Self, Error> {
        if token.parse::<serde_json::Number>().is_ok() {
            return Ok(Self::scalar(number_as_written(token)));
        }
        // jq reads more than JSON does, such as `01.5`.
        token.parse::<f64>().map(Self::from).map_err(Error::str)
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(members: I) -> Result<Self, Error> {
        let mut deepest = 0;
        let mut map = Map::default();
        for (key, value) in members {
            if !key.is_utf8_str() {
                return Err(Error::typ(key, "a key, which must be a string"));
            }
            deepest = deepest.max(value.depth);
            map.insert(key.val, value.val);
        }
        Ok(Self::new(Val::obj(map), deepest + 1))
    }

    fn key_values(self) -> Items<(Self, Self)> {
        let Self { val: val @ (Val::Arr(_) | Val::Obj(_)), depth } = self else {
            return Box::new(iter::once(Err(not_iterable(self))));
        };
        let members = val.key_values().flatten();
        Box::new(members.map(move |(key, val)| Ok((Self::scalar(key), Self::child(val, depth)))))
    }

    fn values(self) -> Items<Self> {
        let Self { val: val @ (Val::Arr(_) | Val::Obj(_)), depth } = self else {
            return Box::new(iter::once(Err(not_iterable(self))));
        };
        Box::new(val.values().flatten().map(move |val| Ok(Self::child(val, depth))))
    }

    fn index(self, index: &Self) -> Result<Self, Error> {
        let found = match (&self.val, &index.val) {
            (Val::Null, _) => None,
            (Val::Obj(members), Val::TStr(_)) => members.get(&index.val),
            (Val::Arr(items), Val::Num(_)) => {
                position(index, items.len()).and_then(|at| items.get(at))
            }
            (Val::Arr(_), Val::Arr(_)) => {
                return Ok(Self::new(self.val.index(&index.val).map_err(Error::str)?, 1));
            }
            (Val::Arr(_) | Val::TStr(_), Val::Obj(_)) => {
                let (start, end) = ends_of_slice(index)?;
                return self.range(Some(&start)..Some(&end));
            }
            _ => return Err(Error::index(self, index.clone())),
        };
        Ok(Self::child(found.cloned().unwrap_or_default(), self.depth))
    }

    fn range(self, range: Range<&Self>) -> Result<Self, Error> {
        match self.val {
            Val::Null => Ok(self),
            Val::Arr(_) | Val::TStr(_) => {
                let start = bound(range.start, f64::floor)?.map(Val::from);
                let end = bound(range.end, f64::ceil)?.map(Val::from);
                let slice = self.val.range(start.as_ref()..end.as_ref()).map_err(Error::str)?;
                Ok(Self::new(slice, self.depth))
            }
            _ => Err(Error::typ(self, "an array or a string")),
        }
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        match self.val {
            Val::Arr(_) => self.values().flatten().filter_map(|old| update(old).next()).collect(),
            Val::Obj(_) => {
                let mut members = Vec::new();
                for (key, old) in self.key_values().flatten() {
                    members.extend(update(old).next().transpose()?.map(|new| (key.val, new)));
                }
                Ok(Self::object(members))
            }
            _ => opt.fail(self, |datum| not_iterable(datum).into()),
        }
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Self>>>(
        mut self,
        index: &Self,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        let mut depth = self.depth;
        let mut updated = |old: Option<Val>| -> ValX<'a, Option<Val>, Self> {
            let old = old.map_or(MISSING, |old| Self::child(old, depth));
            let Some(new) = update(old).next().transpose()?.filter(|new| !is_missing(new)) else {
                return Ok(None);
            };
            depth = depth.max(new.depth + 1);
            Ok(Some(new.val))
        };
        match (&mut self.val, &index.val) {
            (Val::Null, Val::TStr(_) | Val::Num(_)) => {
                let empty = if index.is_number() { Self::from_iter([]) } else { Self::object([]) };
                let filled = empty.clone().map_index(index, opt, update)?;
                return Ok(if filled == empty { self } else { filled });
            }
            (Val::Obj(members), Val::TStr(_)) => {
                let members = Rc::make_mut(members);
                let old = members.get_mut(&index.val).map(mem::take);
                match updated(old)? {
                    Some(new) => members.insert(index.val.clone(), new),
                    None => members.shift_remove(&index.val),
                };
            }
            (Val::Arr(items), Val::Num(_)) => {
                let items = Rc::make_mut(items);
                let at = position(index, items.len());
                let old = at.and_then(|at| items.get_mut(at)).map(mem::take);
                match (updated(old)?, at) {
                    (Some(new), Some(at)) => {
                        limits::before_allocating(at.saturating_mul(size_of::<Val>()));
                        items.resize(items.len().max(at + 1), Val::Null);
                        items[at] = new;
                    }
                    (Some(_), None) => {
                        let message = format!("index {index} is out of bounds");
                        return Err(Error::str(message).into());
                    }
                    (None, Some(at)) if at < items.len() => drop(items.remove(at)),
                    (None, _) => {}
                }
            }
            (Val::Arr(_), Val::Obj(_)) => {
                let (start, end) = ends_of_slice(index)?;
                return self.map_range(Some(&start)..Some(&end), opt, update);
            }
            _ => return opt.fail(self, |datum| Error::index(datum, index.clone()).into()),
        }
        Ok(Self::new(self.val, depth))
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        range: Range<&Self>,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        let Val::Arr(items) = &self.val else {
            return opt.fail(self, |datum| Error::typ(datum, "array").into());
        };
        let clamp = |bound: isize| from_start(bound, items.len()).unwrap_or(0).min(items.len());
        let start = bound(range.start, f64::floor)?.map_or(0, clamp);
        let end = bound(range.end, f64::ceil)?.map_or(items.len(), clamp).max(start);
        let old = Self::new(items[start..end].iter().cloned().collect(), self.depth);
        let new = update(old).next().unwrap_or_else(|| Ok(Self::from_iter([])))?;
        let Val::Arr(middle) = &new.val else { return Err(Error::typ(new, "array").into()) };
        let spliced = [&items[..start], middle, &items[end..]].concat();
        Ok(Self::new(Val::Arr(Rc::new(spliced)), self.depth.max(new.depth)))
    }

    fn as_bool(&self) -> bool {
        self.val.as_bool()
    }

    fn into_string(self) -> Self {
        if self.is_utf8_str() { self } else { self.to_json_string() }
    }
}

fn not_iterable(datum: Datum) -> Error {
    Error::typ(datum, "an array or an object")
}

/// A negative index counts from the end.
fn from_start(index: isize, length: usize) -> Option<usize> {
    if index < 0 { length.checked_add_signed(index) } else { Some(index.unsigned_abs()) }
}

fn position(index: &Datum, length: usize) -> Option<usize> {
    from_start(index.as_f64()?.floor() as isize, length)
}

fn bound(end: Option<&Datum>, round: fn(f64) -> f64) -> Result<Option<isize>, Error> {
    match end {
        Some(end) if !end.is_null() => {
            let number = end.as_f64().ok_or_else(|| Error::typ(end.clone(), "number"))?;
            Ok(Some(round(number) as isize))
        }
        _ => Ok(None),
    }
}

/// In a path, a slice is `{"start": …, "end": …}`.
fn ends_of_slice(slice: &Datum) -> Result<(Datum, Datum), Error> {
    let end = |name: &str| slice.clone().index(&name.to_owned().into());
    Ok((end("start")?, end("end")?))
}
