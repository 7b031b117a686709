"""The spectrum's envelope, waveforms, clarity, indices and end-diastolic flow."""
