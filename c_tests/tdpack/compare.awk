# awk -v other=FILE -f compare.awk FILE: compares two outputs of transcript.c, line by line.
# A line's tolerance is absolute up to 1, and relative beyond.
function abs(x) { return x < 0 ? -x : x }
{
    same = (getline line <other) > 0 && split(line, theirs) == NF && theirs[1] == $1
    for (k = 3; same && k <= NF; k++)
        same = $k "" == theirs[k] "" || ($k theirs[k] !~ /n/ && abs($k - theirs[k]) <= $2 * (abs($k) > 1 ? abs($k) : 1))
    if (!same && wrong[$1]++ < 3) print "line " NR ":\n  " $0 "\n  " line
    failed += !same
}
END { exit failed || NR == 0 || (getline line <other) > 0 }
