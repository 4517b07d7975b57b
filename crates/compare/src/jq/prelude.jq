# Functions of jq 1.7 that jaq lacks, or defines otherwise. A later definition hides an earlier one.

def _ltrimstr($prefix): ltrimstr($prefix);
def _rtrimstr($suffix): rtrimstr($suffix);
def ltrimstr($prefix): if isstring and ($prefix | isstring) then _ltrimstr($prefix) end;
def rtrimstr($suffix): if isstring and ($suffix | isstring) then _rtrimstr($suffix) end;

def _reverse: reverse;
def reverse: if . == null then [] elif isstring then explode | _reverse | implode else _reverse end;

def _flatten($depth): [.[] | if isarray and $depth > 0 then _flatten($depth - 1)[] end];
def flatten($depth):
  if $depth < 0 then error("flatten depth must not be negative") else _flatten($depth) end;
def flatten: _flatten(infinite);

def join($separator):
  [.[] | $separator, if . == null then "" elif . >= [] then error("cannot join \(type)s") else tostring end]
  | .[1:] | add // "";

def from_entries:
  reduce .[] as $entry ({};
    .[$entry | .key // .k // .name // .Name // .K // .Key | tostring] =
      ($entry | if has("value") then .value elif has("v") then .v else .Value end));
def with_entries(f): to_entries | map(f) | from_entries;

# From the last path to the first, so that no deletion moves the target of another.
def delpaths($paths):
  reduce ($paths | unique | reverse[]) as $path (.;
    if $path == [] then null elif getpath($path[:-1]) == null then . else getpath($path) |= empty end);
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def leaf_paths: paths(scalars);

def IN(candidates): . as $sought | any(candidates; . == $sought);
def IN(source; candidates): any(source | IN(candidates); .);
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);

def tostream:
  def events($path):
    if . >= [] and length > 0
    then keys_unsorted as $keys | ($keys[] as $key | .[$key] | events($path + [$key])), [$path + $keys[-1:]]
    else [$path, .] end;
  events([]);
def fromstream(events):
  foreach events as $event ({};
    if .done then {} end
    | if $event | length == 2
      then setpath(["value"] + $event[0]; $event[1]) | .done = ($event[0] == [])
      else .done = ($event[0] | length == 1) end;
    select(.done).value);
def truncate_stream(events):
  . as $depth | null | events | select(.[0] | length > $depth) | .[0] |= .[$depth:];

def todate: if isarray then mktime end | floor | todateiso8601;

def _row(quote; $separator): map(if isstring then quote end) | join($separator);
def _replace($old; $new): split($old) | join($new);
def @csv: _row("\"" + _replace("\""; "\"\"") + "\""; ",");
def @tsv:
  _row(_replace("\\"; "\\\\") | _replace("\t"; "\\t") | _replace("\n"; "\\n") | _replace("\r"; "\\r"); "\t");

# jq accepts base64 without its padding, and ignores what follows the padding.
def @base64d: tostring | (split("=")[0] // "") | . + ["", "", "==", "="][length % 4] | decode_base64;

# With one argument, the pattern may be `[pattern, flags]`.
def _with_flags: if isarray then . else [.] end;
def test($re; $flags): _test($re; $flags);
def test($re): ($re | _with_flags) as [$re, $flags] | _test($re; $flags);
def match($re; $flags): _matches($re; $flags)[];
def match($re): ($re | _with_flags) as [$re, $flags] | match($re; $flags);
def _named: reduce (.captures[] | select(.name)) as $group ({}; .[$group.name] = $group.string);
def capture($re; $flags): match($re; $flags) | _named;
def capture($re): match($re) | _named;
def scan($re; $flags):
  match($re; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($re): scan($re; null);
def split($re; $flags): _gaps($re; "g" + $flags);
def splits($re; $flags): split($re; $flags)[];
def splits($re): splits($re; null);
# The nth result takes the nth output of `new` at every match.
def sub($re; new; $flags):
  _gaps($re; $flags) as $gaps | [capture($re; $flags) | [new]] as $news
  | (range($news | map(length) | max // 0) as $n
     | [range($news | length) as $at | $gaps[$at], $news[$at][$n]] | add + $gaps[-1]) // .;
def sub($re; new): sub($re; new; null);
def gsub($re; new; $flags): sub($re; new; "g" + $flags);
def gsub($re; new): sub($re; new; "g");
