#!/bin/sh
# Find or install a Chromium for the browser tests. Without one they are skipped, except in CI, where they fail.
python=$1
for browser in chromium chromium-browser google-chrome; do
    command -v "$browser" > /dev/null && exit 0
done
if [ "$(id -u)" = 0 ] && command -v apt-get > /dev/null; then
    echo "Installing Chromium for the browser tests."
    apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium > /dev/null && exit 0
fi
"$python" -m playwright install chromium-headless-shell && exit 0
echo "No browser was found or could be installed: install Chromium to run the browser tests." >&2
