"""What every layer shares: errors, progress, language codes and the records that stages exchange."""
