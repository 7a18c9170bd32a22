//! Connected components, by union-find.

/// For each of `count` items, the first item that a chain of links joins it to.
pub(crate) fn connected_components(count: usize, links: &[(usize, usize)]) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..count).collect();
    for &(a, b) in links {
        let a = root(&mut parents, a);
        let b = root(&mut parents, b);
        parents[a.max(b)] = a.min(b);
    }
    (0..count).map(|item| root(&mut parents, item)).collect()
}

fn root(parents: &mut [usize], mut item: usize) -> usize {
    while parents[item] != item {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    item
}
