/* For the partial link that makes the object in libphase.a. It settles what lld would get wrong in a program's link. */
SECTIONS {
  /* The library's lists of base/registry.h. Only their bounds refer to them, which for lld's --gc-sections is no reason
   * to keep a section of their own. */
  .data.rel.ro.libphase 0 : ALIGN(8) {
    __start_libphase_collector = .;
    *(libphase_collector)
    __stop_libphase_collector = .;

    __start_libphase_ledger = .;
    *(libphase_ledger)
    __stop_libphase_ledger = .;
  }

  /* Some builds of GCC put constructors and destructors into .ctors and .dtors, where lld leaves them and nothing runs
   * them. The number there is 65535 less the priority. */
  .init_array.00101 0 : { *(.ctors.65434) *(.init_array.00101) }
  .fini_array.00101 0 : { *(.dtors.65434) *(.fini_array.00101) }
  .init_array 0 : { *(.ctors) *(.init_array) }
  .fini_array 0 : { *(.dtors) *(.fini_array) }
}
