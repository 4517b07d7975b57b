#!/bin/sh
# Makes the repositories of three made-up teams in ./class.
# shellcheck disable=SC2016 # The teams' scripts expand their own variables.
set -eu

# hand_in TEAM DAY-OF-APRIL FILE SCRIPT
hand_in() {
    file=class/$1/Deliverables/$3
    mkdir -p "${file%/*}"
    printf '#!/bin/sh\n%s\n' "$4" > "$file"
    chmod +x "$file"
    echo "\"$1\"" | tee "class/$1/Deliverables/3/3.1/input1.json" > "class/$1/Deliverables/3/3.1/output1.json"
    export GIT_AUTHOR_DATE="2021-04-$2T12:00:00-05:00" GIT_COMMITTER_DATE="2021-04-$2T12:00:00-05:00"
    git -C "class/$1" init -q
    git -C "class/$1" add -A
    git -C "class/$1" -c user.name="$1" -c user.email="$1@example.com" commit -qm 'Hand in'
}

hand_in alpha 12 3/3.1/run cat
hand_in alpha 20 4/4.1/double.sh 'echo $((2 * $1))'
hand_in bravo 12 3/3.1/run 'echo 0'
hand_in bravo 18 3/3.1/run cat
hand_in bravo 20 4/4.1/double.sh 'echo $(($1 + $1))'
hand_in charlie 12 3/3.1/run 'echo 0'
hand_in charlie 16 3/3.1/run cat
hand_in charlie 20 4/4.1/double.sh 'echo $((2 * ${1#-}))'
