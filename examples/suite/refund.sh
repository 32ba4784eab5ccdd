#!/bin/sh
# Stands in for the payment system. A call's arguments come as JSON on standard input.
printf '{"refunded": %s}' "$(cat)"
