package cli

import "github.com/spf13/cobra"

func blameCommand() *cobra.Command { return &cobra.Command{Use: "blame", Hidden: true} }
