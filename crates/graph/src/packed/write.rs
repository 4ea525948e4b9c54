//! Writing the current version.

use std::io::{self, Write};

use bytemuck::cast_slice;

use super::header::{self, BIT_SCORES, Header, NETWORK, SIMILARITIES, Table};
use super::{ALIGNMENT, CHECKSUM_FROM, Content, MAGIC, Packed, Prelude, VERSION};
use crate::Scale;

/// Writes `packed` to `out`. The same content gives the same bytes.
pub fn write(packed: &Packed, out: &mut dyn Write) -> io::Result<()> {
    let mut body = Body::default();
    let tables = match &packed.content {
        Content::Networks(networks) => Vec::from_iter(networks.iter().map(|network| {
            let arrays = [
                ("names", &*network.matrix.names.0),
                ("symbols", &network.symbols.0),
                ("aliases", &network.aliases.0),
                ("synonyms", &network.synonyms.0),
                ("starts", cast_slice(&network.matrix.row_offsets)),
                ("columns", cast_slice(&network.matrix.columns)),
                ("values", cast_slice(&network.matrix.values)),
            ];
            body.table(NETWORK, network.taxid, arrays)
        })),
        Content::Hits(hits) => {
            let arrays = [
                ("names", &*hits.matrix.names.0),
                ("self scores", cast_slice(&hits.own)),
                ("starts", cast_slice(&hits.matrix.row_offsets)),
                ("columns", cast_slice(&hits.matrix.columns)),
                ("values", cast_slice(&hits.matrix.values)),
            ];
            vec![body.table(if hits.scale == Scale::Bits { BIT_SCORES } else { SIMILARITIES }, None, arrays)]
        }
    };
    let header = bincode::encode_to_vec(Header::new(&packed.provenance, tables), header::ENCODING)
        .map_err(io::Error::other)?;
    if header.len() > header::MAX_BYTES / 2 {
        return Err(io::Error::other("too many networks for one packed file"));
    }
    let start = size_of::<Prelude>() + header.len();
    let parts = || [&*header, padding(start)].into_iter().chain(body.parts.iter().copied());

    let mut prelude = Prelude {
        magic: MAGIC,
        version: VERSION,
        checksum: 0,
        file_bytes: (start.next_multiple_of(ALIGNMENT) + body.bytes) as u64,
        header_bytes: header.len() as u64,
    };
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&bytemuck::bytes_of(&prelude)[CHECKSUM_FROM..]);
    parts().for_each(|part| hasher.update(part));
    prelude.checksum = hasher.finalize();
    out.write_all(bytemuck::bytes_of(&prelude))?;
    parts().try_for_each(|part| out.write_all(part))
}

fn padding(length: usize) -> &'static [u8] {
    &[0; ALIGNMENT][..length.next_multiple_of(ALIGNMENT) - length]
}

/// The arrays, each followed by its padding.
#[derive(Default)]
struct Body<'a> {
    parts: Vec<&'a [u8]>,
    bytes: usize,
}

impl<'a> Body<'a> {
    fn table<const N: usize>(
        &mut self,
        kind: &str,
        taxid: Option<u32>,
        arrays: [(&str, &'a [u8]); N],
    ) -> Table {
        let arrays = arrays.map(|(name, bytes)| {
            let place = (self.bytes as u64, bytes.len() as u64);
            self.parts.extend([bytes, padding(bytes.len())]);
            self.bytes += bytes.len().next_multiple_of(ALIGNMENT);
            (name.into(), place)
        });
        Table { kind: kind.into(), taxid, arrays: arrays.into() }
    }
}
