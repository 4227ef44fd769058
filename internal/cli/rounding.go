package cli

import "github.com/spf13/cobra"

func roundingCommand() *cobra.Command { return &cobra.Command{Use: "rounding", Hidden: true} }
