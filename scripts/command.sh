#!/bin/sh
# The command of the registry's main package. It runs the executable in the platform's package, without starting Node.
self=$(readlink -f "$0")
dist=${self%/*}
for launcher in "$dist"/../node_modules/ego-native-*/dist/ego-native "$dist"/../../ego-native-*/dist/ego-native; do
  case $launcher in */ego-native-linux-* | */ego-native-darwin-*) ;; *) continue ;; esac
  [ -x "$launcher" ] && EGO_NATIVE_PROGRAM=$dist/cli.js exec "$launcher" "$@"
done
# Node says what is missing.
exec node "$dist/cli.js" "$@"
