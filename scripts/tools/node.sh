# Node.js, which runs WebAssembly
have node || from_apt nodejs
