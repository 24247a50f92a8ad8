# Sums up the rows that run.sh collects as a table, with a line for each feature.
function finish() {
    if (count) printf "| %s | %d | %.3g | %.3g | %s |\n", feature, count, exp(logs / count), worst, peers
    count = logs = 0; peers = ""
}
BEGIN {
    FS = "\t"
    print "| Feature | Inputs | Mean | Worst | Peers |"
    print "|---|--:|--:|--:|---|"
}
$1 != feature { finish(); feature = $1 }
{
    ratio = $6 / $3; logs += log(ratio)
    if (!count++ || ratio < worst) worst = ratio
    peer = $5; sub(/, unchecked/, "", peer)
    if (peer != "the best for each" && !index(peers, peer)) peers = peers (peers ? ", " : "") peer
}
END { finish() }
