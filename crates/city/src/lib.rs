//! GTA block cities: their files, coordinates and missions, and brushes.
