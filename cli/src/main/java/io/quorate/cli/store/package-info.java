/**
 * Where backups are kept: an archive, or a store of objects in a directory or a bucket. It packs, encrypts and unpacks them.
 * A store may be used from several threads at once.
 */
package io.quorate.cli.store;
