using System;
using System.Collections;
using System.Collections.Generic;

class Person { public string Name; }

class Program
{
    static unsafe void Main()
    {
        var list = new ArrayList();
        list.Add(1);
        list.Add(2);
        var people = new Dictionary<string, Person>();
        people["ann"] = new Person { Name = "Ann" };
        var pinned = new byte[2];
        fixed (byte* first = pinned)
        {
            GC.KeepAlive(list);
        }
    }
}
