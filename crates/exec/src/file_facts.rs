//! What systems tell of a file in their own ways.

#[derive(Clone, Copy, PartialEq)]
pub struct FileFacts {
    /// With its type.
    pub mode: u32,
    /// 0 where the system does not tell.
    pub inode: u64,
    pub names: u64,
    pub bytes_on_disk: u64,
    /// When it last changed in any way, in the system's own units.
    pub changed: [i64; 2],
    pub is_ours: bool,
    pub is_named_pipe: bool,
}
