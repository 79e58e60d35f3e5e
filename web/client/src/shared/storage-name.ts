/** The default of `ConnectionOptions.storageName`. Released clients stored their data under this name. */
export const DEFAULT_STORAGE_NAME = "dibs";
