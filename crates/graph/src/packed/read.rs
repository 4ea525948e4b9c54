//! Mapping a packed file, and checking everything that later code relies on.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

use super::header::{self, BIT_SCORES, Header, NETWORK, SIMILARITIES, Table};
use super::{ALIGNMENT, CHECKSUM_FROM, Content, Error, MAGIC, Packed, Prelude, VERSION};
use crate::array::{Array, Strings};
use crate::limits::{MAX_PAIRS, MAX_PROTEINS};
use crate::named_matrix::NamedMatrix;
use crate::{Hits, Network, Scale};

/// The part of [`MAGIC`] that survives any transfer.
const SIGNATURE_BYTES: usize = 4;

/// Whether `file` begins as a packed file does, whole or not.
pub fn is_packed(mut file: impl Read) -> bool {
    let mut start = [0; SIGNATURE_BYTES];
    file.read_exact(&mut start).is_ok() && MAGIC.starts_with(&start)
}

/// Maps `file`. The arrays of the result are the mapped bytes themselves.
pub fn open(file: &File) -> Result<Packed, Error> {
    // SAFETY: the map is read-only, its elements are valid for any bits, and every index into it is
    // bounds-checked. The module's documentation says what a change to the file meanwhile does.
    let map = Arc::new(unsafe { Mmap::map(file) }.map_err(Error::Io)?);
    let (version, mut header, start) = header(&map)?;
    let mut body = Body { map: &map, version, start, unclaimed: map.len() };
    let tables = std::mem::take(&mut header.tables);
    let content = match &tables[..] {
        [table] if table.kind == BIT_SCORES => Content::Hits(body.hits(table, Scale::Bits)?),
        [table] if table.kind == SIMILARITIES => Content::Hits(body.hits(table, Scale::Unit)?),
        [_, ..] if tables.iter().all(|table| table.kind == NETWORK) => {
            let mut taxids: Vec<_> = tables.iter().map(|table| table.taxid).collect();
            taxids.sort_unstable();
            require(taxids.is_sorted_by(|a, b| a < b), "two networks have one taxid")?;
            Content::Networks(tables.iter().map(|table| body.network(table)).collect::<Result<_, _>>()?)
        }
        _ => return Err(Error::Corrupt("its tables are of no known kind")),
    };
    Ok(Packed { content, provenance: header.into_provenance() })
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Corrupt(otherwise)) }
}

/// The version and header of an undamaged file, and where its arrays start.
fn header(bytes: &[u8]) -> Result<(u32, Header, usize), Error> {
    if !is_packed(bytes) {
        return Err(Error::NotPacked);
    }
    let length = bytes.len() as u64;
    let (prelude, rest) = bytes.split_at_checked(size_of::<Prelude>()).ok_or(Error::Truncated(length))?;
    let prelude: Prelude = bytemuck::pod_read_unaligned(prelude);
    require(prelude.magic == MAGIC, "its line ends were rewritten, as in a text-mode transfer")?;
    if prelude.version > VERSION {
        return Err(Error::Newer(prelude.version));
    }
    require(prelude.version > 0, "its version is 0")?;
    if length < prelude.file_bytes {
        return Err(Error::Truncated(length));
    }
    require(crc32fast::hash(&bytes[CHECKSUM_FROM..]) == prelude.checksum, "its checksum does not match")?;
    match bincode::decode_from_slice(rest, header::ENCODING) {
        Ok((header, read)) if read as u64 == prelude.header_bytes && length == prelude.file_bytes => {
            Ok((prelude.version, header, (size_of::<Prelude>() + read).next_multiple_of(ALIGNMENT)))
        }
        _ => Err(Error::Corrupt("its header is unreadable")),
    }
}

struct Body<'a> {
    map: &'a Arc<Mmap>,
    version: u32,
    start: usize,
    /// Bytes that no array has yet. Arrays cannot add up to more than the file, so checking is linear in it.
    unclaimed: usize,
}

impl Body<'_> {
    fn array<T: Pod>(&mut self, table: &Table, name: &str) -> Result<Array<T>, Error> {
        let mut place = || {
            let &(offset, length) = table.arrays.get(name)?;
            let from = self.start.checked_add(offset.try_into().ok()?)?;
            let bytes = from..from.checked_add(length.try_into().ok()?)?;
            bytemuck::try_cast_slice::<u8, T>(self.map.get(bytes.clone())?).ok()?;
            self.unclaimed = self.unclaimed.checked_sub(bytes.len())?;
            Some(bytes)
        };
        let bytes = place().ok_or(Error::Corrupt("an array is missing or misplaced"))?;
        Ok(Array::Mapped(self.map.clone(), bytes))
    }

    /// `count` lines of text. `allowed` is the only control character that they may have.
    fn strings(&mut self, table: &Table, name: &str, count: usize, allowed: u8) -> Result<Strings, Error> {
        let text = self.array::<u8>(table, name)?;
        let is_text = str::from_utf8(&text).is_ok()
            && text.iter().fold(true, |ok, &byte| ok & (byte >= b' ' || byte == b'\n' || byte == allowed));
        let lines = text.iter().filter(|&&byte| byte == b'\n').count();
        require(
            is_text && lines == count && text.last().is_none_or(|&last| last == b'\n'),
            "a list of names is malformed",
        )?;
        Ok(Strings(text))
    }

    fn matrix(&mut self, table: &Table) -> Result<NamedMatrix, Error> {
        let (starts, columns) = (self.array::<u32>(table, "starts")?, self.array::<u32>(table, "columns")?);
        let spans_columns =
            starts.first() == Some(&0) && starts.last().map(|&end| end as usize) == Some(columns.len());
        require(spans_columns && starts.is_sorted(), "its row starts are out of order")?;
        let order = starts.len() - 1;
        require(order <= MAX_PROTEINS && columns.len() <= MAX_PAIRS, "it is over the limits on size")?;

        let names = self.strings(table, "names", order, b'\n')?;
        require(
            std::iter::once("").chain(names.iter()).is_sorted_by(|a, b| a < b),
            "its names are out of order",
        )?;
        let values = self.array::<f64>(table, "values")?;
        require(
            values.iter().all(|&value| value > 0.0 && value.is_finite()),
            "a value is not a positive number",
        )?;
        let matrix = NamedMatrix { names, row_offsets: starts, columns, values };
        let ascends = |row: &[u32]| {
            row.is_sorted_by(|a, b| a < b) && row.last().is_none_or(|&last| (last as usize) < order)
        };
        require(matrix.rows().all(|(_, row)| ascends(row)), "a row is out of order")?;
        Ok(matrix)
    }

    fn network(&mut self, table: &Table) -> Result<Network, Error> {
        let matrix = self.matrix(table)?;
        let order = matrix.order();
        let mut interacts = vec![false; order];
        for (node, partners) in matrix.rows().filter(|(_, partners)| !partners.is_empty()) {
            require(partners[0] as usize > node, "an interaction is below the diagonal")?;
            interacts[node] = true;
            partners.iter().for_each(|&partner| interacts[partner as usize] = true);
        }
        require(!interacts.contains(&false), "a protein has no interaction")?;
        require([0, matrix.columns.len()].contains(&matrix.values.len()), "weights are missing")?;
        let symbols = match self.version {
            1 => std::iter::repeat_n("", order).collect(),
            _ => self.strings(table, "symbols", order, b'\n')?,
        };
        let aliases = self.strings(table, "aliases", order, b'\t')?;
        let synonyms = self.strings(table, "synonyms", order, b'\t')?;
        Ok(Network { taxid: table.taxid, matrix, symbols, aliases, synonyms })
    }

    fn hits(&mut self, table: &Table, scale: Scale) -> Result<Hits, Error> {
        let matrix = self.matrix(table)?;
        let own = self.array::<f64>(table, "self scores")?;
        require(
            matrix.values.len() == matrix.columns.len() && own.len() == matrix.order(),
            "scores are missing",
        )?;
        let range = 0.0..=if scale == Scale::Unit { 1.0 } else { f64::MAX };
        require(
            own.iter().chain(&*matrix.values).all(|score| range.contains(score)),
            "a score is out of range",
        )?;
        Ok(Hits { scale, matrix, own })
    }
}
