// Asks for a field while the heap is full, and frees a little after each failure, so that every
// allocation on the way fails once.
using System;
using System.Reflection;

class Subject { public int First, AFieldWithALongName; }

static class Program {
    static object[] chain;

    static void Main() {
        Type type = typeof(Subject);
        Console.Write(type.GetField("First").Name + " ");
        try {
            for (;;) chain = new object[] {chain};
        } catch (OutOfMemoryException) {}
        FieldInfo field = null;
        for (int tries = 0; field == null && tries < 200; tries++)
            try {
                field = type.GetField("AFieldWithALongName");
            } catch (OutOfMemoryException) {
                chain = (object[])chain[0];
            }
        chain = null;
        Console.WriteLine(type.GetFields()[1].Name);
    }
}
