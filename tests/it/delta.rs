//! `delta.lst` files that an engine rejects.
